import type { CodePlace } from '../artifact.js';
import type { InlineComment } from './shapes.js';

/** How much of the diff is kept above the first line that a comment is about. */
const contextLines = 11;

/** Where in the code an inline comment points. Its line numbers and its commit always belong together. */
export function codePlaceOf(comment: InlineComment): CodePlace {
  const { path, side, start_side, original_line, original_start_line } = comment;
  // GitHub gives such a comment the line 1.
  if (comment.subject_type === 'file') return { path, wholeFile: true, commit: comment.original_commit_id };
  const outdated = comment.line === undefined && original_line !== undefined;
  const [line, startLine, commit] = outdated
    ? [original_line, original_start_line, comment.original_commit_id]
    : [comment.line, comment.start_line, comment.commit_id];
  return {
    path,
    line,
    side: sideOf(side),
    ...(startLine !== undefined && { startLine, startSide: sideOf(start_side ?? side) }),
    commit,
    ...(outdated && { outdated }),
    diffHunk: endOfHunk(comment) || undefined,
  };
}

function sideOf(side: string | undefined): CodePlace['side'] {
  return side === undefined ? undefined : side === 'LEFT' ? 'old' : 'new';
}

/** The hunk ends at the comment's last line, and can begin a whole file earlier. It is numbered as it first was. */
function endOfHunk({ diff_hunk = '', original_start_line, side, start_side = side }: InlineComment): string {
  const lines = diff_hunk.split('\n');
  const first = original_start_line ? indexOfLine(lines, original_start_line, start_side) : lines.length - 1;
  return lines.slice(Math.max(first - contextLines, 0)).join('\n');
}

/** Where a line of the old or new file is in a hunk, or -1. */
function indexOfLine(lines: string[], wanted: number, side: string | undefined): number {
  const [, oldStart, newStart] = /^@@ -(\d+)\S* \+(\d+)/.exec(lines[0] ?? '') ?? [];
  const [start, ofThatFile] = side === 'LEFT' ? [oldStart, /^[ -]|^$/] : [newStart, /^[ +]|^$/];
  const indexes = lines.flatMap((line, index) => (ofThatFile.test(line) ? index : []));
  return indexes[wanted - Number(start)] ?? -1;
}
