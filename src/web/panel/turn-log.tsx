import {
  Brain,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleSlash,
  CircleX,
  LoaderCircle,
  SquareTerminal,
  Wrench,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { LogEntry, PlanStep, ToolCall } from '../../client/index.js';
import { useLog } from '../data/queries.js';
import { type Look, Mark } from '../parts/badge.js';
import { Fold } from '../parts/fold.js';
import { Loaded } from '../parts/loaded.js';
import { Code } from '../text/code.js';
import { Markdown } from '../text/markdown.js';
import { Sentence } from '../text/sentence.js';
import { Diff } from './diff.js';

const looks: Record<PlanStep['status'] | ToolCall['status'], Look> = {
  pending: ['To do', 'muted', Circle],
  inProgress: ['In progress', 'busy', LoaderCircle],
  completed: ['Done', 'good', CircleCheck],
  canceled: ['Dropped', 'muted', CircleSlash],
  failed: ['Failed', 'bad', CircleX],
};

/** Nothing spins in a turn that has ended. */
const lookOf = (status: keyof typeof looks, isOpen: boolean): Look =>
  status === 'inProgress' && !isOpen ? ['Not finished', 'muted', CircleDashed] : looks[status];

export function TurnLog({ turnId, isOpen }: { turnId: string; isOpen: boolean }): ReactNode {
  return (
    <Loaded query={useLog(turnId)}>
      {(entries) =>
        entries.length === 0 ? (
          <p className="muted">{isOpen ? 'Nothing is logged yet.' : 'Nothing was logged.'}</p>
        ) : (
          entries.map((entry) => <Entry key={entry.key} entry={entry} isOpen={isOpen} />)
        )
      }
    </Loaded>
  );
}

const Entry = memo(function Entry({ entry, isOpen }: { entry: LogEntry; isOpen: boolean }): ReactNode {
  switch (entry.kind) {
    case 'narration':
      return <Markdown text={entry.text} />;
    case 'reasoning':
      return (
        <Step look={['Reasoning', 'muted', Brain]} title="Reasoning">
          <Markdown text={entry.text} />
        </Step>
      );
    case 'output':
      return (
        <Step look={['Output', 'muted', SquareTerminal]} title="Output">
          <Code text={entry.text} />
        </Step>
      );
    case 'plan':
      return (
        <ol className="plan" aria-label="Plan">
          {entry.steps.map(({ content, status }, index) => (
            <li key={index} data-status={status}>
              <Mark look={lookOf(status, isOpen)} />
              <span>
                <Sentence text={content} />
              </span>
            </li>
          ))}
        </ol>
      );
    case 'tool_call': {
      const { title, status, input, output, diffs = [] } = entry;
      const look: Look = status === 'completed' ? ['Done', 'muted', Wrench] : lookOf(status, isOpen);
      return (
        <Step look={look} title={title} open={diffs.length > 0}>
          {diffs.map((diff, index) => (
            <Diff key={index} {...diff} />
          ))}
          {input && diffs.length === 0 && <Code text={input} />}
          {output && <Code text={output} />}
          {!input && !output && diffs.length === 0 && <p className="muted">No input or output was logged.</p>}
        </Step>
      );
    }
  }
});

function Step({ look, title, ...fold }: { look: Look; title: string; open?: boolean; children: ReactNode }): ReactNode {
  const summary = (
    <>
      <Mark look={look} />
      <span className="grow" title={title}>
        <Sentence text={title} />
      </span>
    </>
  );
  return <Fold className="step" summary={summary} {...fold} />;
}
