import type { Diff, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { ToolCall } from '../client/index.js';
import type { ToolKind } from './options.js';
import { cut } from './text.js';

const textLimit = 16_000;
const diffLimit = 20;
const statuses = { pending: 'pending', in_progress: 'inProgress', completed: 'completed', failed: 'failed' } as const;

/** All that is known of a tool call. What it carries is kept only as the log shows it, cut to size. */
export interface KnownCall {
  kind: ToolKind;
  /** The tool's own name. Unlike the title, a model does not write it. */
  name: string | undefined;
  shown: ToolCall;
}

/** An update leaves out what has not changed. */
export function withUpdate(known: KnownCall | undefined, update: ToolCallUpdate): KnownCall {
  const { content } = update;
  const before = known?.shown;
  const said = content?.flatMap((part) =>
    part.type === 'content' && part.content.type === 'text' ? part.content.text : [],
  );
  const diffs = content?.filter((part) => part.type === 'diff').slice(0, diffLimit);
  return {
    kind: update.kind ?? known?.kind ?? 'other',
    name: update.name ?? known?.name,
    shown: {
      kind: 'tool_call',
      title: asText(update.title) ?? before?.title ?? 'A tool call',
      status: update.status ? statuses[update.status] : (before?.status ?? 'pending'),
      input: asText(update.rawInput) ?? before?.input,
      output: asText(said?.length ? said.join('\n') : update.rawOutput) ?? before?.output,
      diffs: diffs?.length ? diffs.map(shownDiff) : before?.diffs,
    },
  };
}

function asText(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  return cut(typeof value === 'string' ? value : JSON.stringify(value, null, 2), textLimit);
}

/** Agents send both versions of the whole file. Cutting the end off a large one could leave out the change. */
function shownDiff({ path, oldText, newText }: Diff): NonNullable<ToolCall['diffs']>[number] {
  const isLarge = oldText && Math.max(oldText.length, newText.length) > textLimit;
  const [before, after] = isLarge ? aroundChange(oldText, newText) : [oldText, newText];
  return { path: cut(path, 1000), oldText: asText(before), newText: cut(after, textLimit) };
}

function aroundChange(oldText: string, newText: string): [string, string] {
  const [before, after] = [oldText.split('\n'), newText.split('\n')];
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const excerpt = (lines: string[]): string => lines.slice(Math.max(head - 3, 0), lines.length - tail + 3).join('\n');
  return [excerpt(before), excerpt(after)];
}
