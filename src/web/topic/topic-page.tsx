import './topic.css';
import { ChevronRight, Forward, MessageSquareOff, PanelRight, Square } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Link, useLocation, useSearchParams } from 'wouter';
import type { TopicSummary } from '../../client/index.js';
import { api, hasStatus } from '../data/client.js';
import { useMessages } from '../data/messages.js';
import { useTopic } from '../data/queries.js';
import { EpicLinks } from '../epics/epic-links.js';
import { useOwnEpic } from '../epics/queries.js';
import { TopicFiles, useTopicFiles } from '../files/topic-files.js';
import { Panel } from '../panel/panel.js';
import { usePanel } from '../panel/use-panel.js';
import { ActionButton } from '../parts/action-button.js';
import { Empty } from '../parts/empty.js';
import { ManagerField } from '../parts/fields.js';
import { FormDialog } from '../parts/form-dialog.js';
import { Loaded } from '../parts/loaded.js';
import { topicName } from '../parts/topic-name.js';
import { Bar, Page } from '../shell/page.js';
import { Composer } from './composer.js';
import { Thread } from './thread.js';

export function TopicPage({ id }: { id: string }): ReactNode {
  const [path, navigate] = useLocation();
  const at = useSearchParams()[0].get('at') ?? '';
  const around = /^[1-9]\d{0,14}$/.test(at) ? Number(at) : undefined;
  const summary = useTopic(id);
  const messages = useMessages(id, around);
  const files = useTopicFiles(id);
  const [hasPanel, togglePanel] = usePanel();
  const scroller = useRef<HTMLDivElement>(null);

  function showLatest(): void {
    if (around !== undefined) navigate(path, { replace: true });
    scroller.current?.scrollTo({ top: 0 });
  }

  if (hasStatus(summary.error, 404) || hasStatus(summary.error, 400)) {
    return (
      <Page title="Not found">
        <Empty icon={MessageSquareOff} title="There is no such topic" action={<Link href="/">See what needs you</Link>}>
          The link may be cut short, or belong to another Doorsill.
        </Empty>
      </Page>
    );
  }
  return (
    <Loaded query={summary}>
      {(topic) => (
        <TopicFiles value={files}>
          <TopicBar topic={topic} hasPanel={hasPanel} togglePanel={togglePanel} />
          <div className="topic" data-panel={hasPanel}>
            <div className="conversation">
              <EpicLinks topicId={id} />
              <div className="thread" ref={scroller} tabIndex={0} role="region" aria-label="Conversation">
                <Loaded query={messages.query}>
                  {(stretch) => (
                    <Thread key={around} {...{ topic, stretch, around, showLatest }} extend={messages.extend} />
                  )}
                </Loaded>
              </div>
              <Composer topic={topic} onSent={showLatest} />
            </div>
            {hasPanel && <Panel topic={topic} />}
          </div>
        </TopicFiles>
      )}
    </Loaded>
  );
}

function TopicBar(props: { topic: TopicSummary; hasPanel: boolean; togglePanel: () => void }): ReactNode {
  const { id, title, agent, channel, channelId, working, asking, inbox, held, waiting } = props.topic;
  const name = topicName(props.topic.name);
  const epic = useOwnEpic(id);
  const [isHandingOff, setHandingOff] = useState(false);
  const heading = (
    <>
      <Link href={`/channels/${channelId}`} className="crumb wide-only">
        {channel} <ChevronRight />
      </Link>
      <h1>
        {name} <span className="subtitle">{title}</span>
      </h1>
    </>
  );
  const actions = (
    <>
      {held !== 'stopped' && (epic || working || asking || inbox.pending > 0 || waiting?.scope === 'topic') && (
        <ActionButton act={() => api.stopTopic(id)}>
          <Square className="stop" /> Stop
        </ActionButton>
      )}
      <button className="button quiet" aria-label="Hand off" onClick={() => setHandingOff(true)}>
        <Forward /> <span className="wide-only">Hand off</span>
      </button>
      <button
        className="icon-button"
        aria-label="Side panel"
        title="Side panel (I)"
        aria-pressed={props.hasPanel}
        onClick={props.togglePanel}
      >
        <PanelRight />
      </button>
      {isHandingOff && (
        <FormDialog
          title={`Hand off ${name}`}
          verb="Hand off"
          submit={(field) => api.handOff(id, field('to'))}
          onClose={() => setHandingOff(false)}
        >
          <p className="muted">
            The topic moves with its waiting work and its subscriptions, and any turn of @{agent} here ends. Links to it
            keep working.
          </p>
          <ManagerField label="To the Manager" name="to" except={channel === 'routing' ? undefined : agent} />
        </FormDialog>
      )}
    </>
  );
  return <Bar title={title ? `${name} ${title}` : name} heading={heading} actions={actions} />;
}
