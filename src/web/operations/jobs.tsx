import { useQuery } from '@tanstack/react-query';
import { CalendarClock, CirclePause, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Job } from '../../client/index.js';
import { api } from '../data/client.js';
import { topicPath } from '../data/queries.js';
import { ActionButton } from '../parts/action-button.js';
import { Mark } from '../parts/badge.js';
import { Fold } from '../parts/fold.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { Ago, Moment } from '../parts/time.js';
import { Code } from '../text/code.js';
import { NewJob } from './new-job.js';
import { polled } from './tabs.js';

export function Jobs(): ReactNode {
  const jobs = useQuery({ queryKey: ['operations', 'jobs'], queryFn: () => api.listJobs(), ...polled });
  const [isAdding, setAdding] = useState(false);
  const action = (
    <button className="button" onClick={() => setAdding(true)}>
      <Plus /> Add job
    </button>
  );
  return (
    <Section
      title="Jobs"
      hint="A job gives an agent a task on a schedule. Each run is a new topic. Runs are shown by your own clock."
      action={action}
    >
      <Loaded query={jobs}>
        {(all) => (
          <Rows of={all} none="Add a job for work that comes round, such as a nightly check.">
            {(job) => <JobRow {...job} />}
          </Rows>
        )}
      </Loaded>
      {isAdding && <NewJob onClose={() => setAdding(false)} />}
    </Section>
  );
}

function JobRow(job: Job): ReactNode {
  const { name, agent, cron, timeZone, text, paused, nextRunAt, lastRun, skippedAt } = job;
  return (
    <>
      <Mark look={paused ? ['Paused', 'warn', CirclePause] : ['Scheduled', 'muted', CalendarClock]} />
      <div className="row-body job">
        <span className="row-title">{name}</span>
        <small>
          @{agent} · <code>{cron}</code> · {timeZone}
        </small>
        <small>
          {paused ? 'Paused' : <>Next run {nextRunAt ? <Moment at={nextRunAt} /> : 'unknown'}</>} ·{' '}
          {lastRun ? (
            <>
              <Link href={topicPath(lastRun.topic)}>Last run</Link> <Ago at={lastRun.at} />
            </>
          ) : (
            'No run yet'
          )}
        </small>
        {skippedAt && (
          <small className="warn">
            A run was skipped <Ago at={skippedAt} />, because the last had not finished.
          </small>
        )}
        <Fold className="aside" summary="Task">
          <Code text={text} />
        </Fold>
      </div>
      <JobActions {...job} />
    </>
  );
}

function JobActions({ name, paused }: Job): ReactNode {
  const removing = { title: `Remove ${name}?`, consequence: 'It runs no more. Its topics stay.', verb: 'Remove' };
  return (
    <div className="row-actions">
      <ActionButton
        className="button quiet"
        act={() => api.removeJob(name)}
        confirm={removing}
        done={`Removed ${name}.`}
      >
        Remove
      </ActionButton>
      <ActionButton act={() => (paused ? api.resumeJob(name) : api.pauseJob(name))}>
        {paused ? 'Resume' : 'Pause'}
      </ActionButton>
      <ActionButton act={() => api.runJob(name)} done={`A run of ${name} has begun.`}>
        Run now
      </ActionButton>
    </div>
  );
}
