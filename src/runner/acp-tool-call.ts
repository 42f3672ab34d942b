import type { Diff, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { ToolCall } from '../client/index.js';
import { marksOwnTool } from './agents/index.js';
import { type KnownAgent, mcpServerName } from './agents/known-agent.js';
import type { ToolKind } from './options.js';
import { cut } from './text.js';

const ownToolName = new RegExp(`^mcp__${mcpServerName}__[a-z]+(_[a-z]+)*$`);
const ownToolTitle = new RegExp(`^${mcpServerName}(_[a-z]+)+$`);
/** The fields of a call's input that name a file or a directory, as agents spell them. */
const pathField = /^(file_?|dir_|notebook_|absolute_)?path$|^(parentDir|workdir|cwd|pattern)$/i;
const textLimit = 16_000;
const diffLimit = 20;
const statuses = { pending: 'pending', in_progress: 'inProgress', completed: 'completed', failed: 'failed' } as const;

/** All that is known of a tool call. What it carries is kept only as the log shows it, cut to size. */
export interface KnownCall {
  kind: ToolKind;
  /** It goes to Doorsill's own MCP server. */
  isOwnTool: boolean;
  /** Every file and directory that it has named. */
  paths: string[];
  isStreamed?: true;
  shown: ToolCall;
}

/** An update leaves out what has not changed. */
export function withUpdate(known: KnownCall | undefined, update: ToolCallUpdate, agent?: KnownAgent): KnownCall {
  const { content } = update;
  const before = known?.shown;
  const said = content?.flatMap((part) =>
    part.type === 'content' && part.content.type === 'text' ? part.content.text : [],
  );
  const diffs = content?.filter((part) => part.type === 'diff').slice(0, diffLimit);
  return {
    kind: update.kind ?? known?.kind ?? 'other',
    isOwnTool: known?.isOwnTool || isOwnTool(update, !known && agent?.namesToolInTitle === true),
    isStreamed: known?.isStreamed,
    paths: [...new Set([...(known?.paths ?? []), ...pathsIn(update)])],
    shown: {
      kind: 'tool_call',
      title: asText(update.title) ?? before?.title ?? 'A tool call',
      status: update.status ? statuses[update.status] : (before?.status ?? 'pending'),
      input: asText(update.rawInput) ?? before?.input,
      // The raw output of a command whose output came in pieces is only its exit code.
      output: known?.isStreamed
        ? before?.output
        : (asText(said?.length ? said.join('\n') : update.rawOutput) ?? before?.output),
      diffs: diffs?.length ? diffs.map(shownDiff) : before?.diffs,
    },
  };
}

/** Output that comes in pieces. The end is kept, since that is where a command says why it failed. */
export function withOutput(known: KnownCall, piece: string): KnownCall {
  const output = (known.isStreamed ? known.shown.output : '') + piece;
  const kept = output.length > textLimit ? `…${output.slice(1 - textLimit).replace(/^[\w-]{0,200}/, '')}` : output;
  return { ...known, isStreamed: true, shown: { ...known.shown, output: kept } };
}

/** A title is otherwise never trusted: it can be a command that the model wrote. */
function isOwnTool(update: ToolCallUpdate, titleIsName: boolean): boolean {
  if (ownToolName.test(update.name ?? '') || marksOwnTool(update)) return true;
  // A request for permission has a title of its own.
  return titleIsName && 'sessionUpdate' in update && update.kind === 'other' && ownToolTitle.test(update.title ?? '');
}

function pathsIn({ locations, content, rawInput }: ToolCallUpdate): string[] {
  const diffs = content?.filter((part) => part.type === 'diff') ?? [];
  const fields = typeof rawInput === 'object' ? Object.entries(rawInput ?? {}) : [];
  return [
    ...[...(locations ?? []), ...diffs].map(({ path }) => path),
    ...fields.flatMap(([field, value]) => (pathField.test(field) && typeof value === 'string' ? value : [])),
  ];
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
