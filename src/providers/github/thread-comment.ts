// What a thread on GitHub is told, and in which words. Everyone who follows it gets mail, so it hears no progress.

import { askText } from '../../conversations/ask.js';
import { paragraphs, shorten } from '../../platform/text.js';
import { type StatusUpdate, type UpdateKind, wordsOf } from '../../status/update.js';

/** GitHub takes 65,536 characters, with the mark and the link. */
const mostCharacters = 62_000;

export function isSaidInThread({ kind, detail }: StatusUpdate): boolean {
  return ['answer', 'question', 'waiting', 'held', 'stopped', 'error'].includes(kind) && !detail?.formality;
}

/** It can hold the runner's own words, such as a command, a path or a model's error. */
export function tellsOfRunner({ kind, detail }: StatusUpdate): boolean {
  return kind === 'error' || kind === 'waiting' || detail?.isPermission === true;
}

const inPublic: Partial<Record<UpdateKind, string>> = {
  error: 'This could not be finished. The cause is in Doorsill.',
  waiting: 'This has to wait. The request is kept, and the reason is in Doorsill.',
  question: 'The agent needs a permission to go on. See what for, and decide, in Doorsill.',
};

export function threadComment(
  update: StatusUpdate,
  { slug, isPublic, topicUrl }: { slug: string; isPublic: boolean; topicUrl: string },
): string {
  const { kind, body, detail } = update;
  // In code, so that it calls nobody.
  const mention = `\`@${slug}\``;
  const hints: Partial<Record<UpdateKind, string>> = {
    question: `To answer, reply here and begin with ${mention}.`,
    stopped: `Begin with ${mention} when you do.`,
    held: `Begin with ${mention} when you do.`,
  };
  const full = kind === 'question' ? askText([{ text: body, options: detail?.options ?? [] }]) : wordsOf(update);
  const fitted = full.length > mostCharacters ? `${shorten(full, mostCharacters)}\n\nThe rest is in Doorsill.` : full;
  const text = (isPublic && tellsOfRunner(update) && inPublic[kind]) || paragraphs(fitted, hints[kind]);
  return `${text}\n\n[Open in Doorsill](${topicUrl})`;
}
