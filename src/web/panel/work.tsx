import { FolderGit2, Server, SlidersHorizontal } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import type { TopicSummary } from '../../client/index.js';
import { explainWork } from '../../platform/shared/work-words.js';
import { api } from '../data/client.js';
import { FileLink } from '../files/file-view.js';
import { TopicFiles } from '../files/topic-files.js';
import { type Fields, FormDialog } from '../parts/form-dialog.js';
import { Section } from '../parts/section.js';
import { topicName } from '../parts/topic-name.js';
import { WorkFields, workOf } from '../parts/work-fields.js';

/** Where the topic is worked on, and why there. */
export function Workplace({ topic }: { topic: TopicSummary }): ReactNode {
  const { id, name, repos, profile, runner } = topic;
  const [isChanging, setChanging] = useState(false);

  /** Only what was changed, so that the rest keeps its reason. */
  function save(field: Fields): Promise<unknown> {
    const { repos: typed = [], profile: named = null } = workOf(field);
    return api.setTopicWork(id, {
      ...(typed.join() !== repos.join() && { repos: typed }),
      ...(named !== profile && { profile: named }),
    });
  }

  const action = (
    <button className="button quiet" aria-label="Change repositories or profile" onClick={() => setChanging(true)}>
      Change
    </button>
  );
  return (
    <Section title="Repositories" action={action}>
      <div className="card artifact">
        {repos.map((repo) => (
          <p key={repo} className="line">
            <FolderGit2 className="muted" /> <span className="grow">{repo}</span>
          </p>
        ))}
        {profile && (
          <p className="line">
            <SlidersHorizontal className="muted" /> <span className="grow">Profile {profile}</span>
          </p>
        )}
        {runner && (
          <p className="line">
            <Server className="muted" /> <span className="grow">Runner {runner}</span>
          </p>
        )}
        <small>{explainWork(topic)}</small>
      </div>
      {isChanging && (
        <FormDialog
          title={`Repositories of ${topicName(name)}`}
          verb="Save"
          done="It holds from the next turn on."
          submit={save}
          onClose={() => setChanging(false)}
        >
          <p className="muted">
            The agent starts in the first. A worktree that you take away keeps its work on the runner.
          </p>
          <WorkFields repos={repos} profile={profile} />
        </FormDialog>
      )}
    </Section>
  );
}

export function Files(): ReactNode {
  const files = use(TopicFiles);
  if (files.length === 0) return null;
  return (
    <Section title="Files">
      <div className="file-list">
        {files.map((file) => (
          <FileLink key={file.id} file={file} />
        ))}
      </div>
    </Section>
  );
}
