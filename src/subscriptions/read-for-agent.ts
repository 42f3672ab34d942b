import type { Account } from '../accounts/account.js';
import type { Queryable } from '../platform/postgres/database.js';
import { shorten } from '../platform/text.js';
import type { Comment, Verdict } from '../providers/artifact.js';
import { configured, type Forges } from '../providers/forges.js';
import type { ArtifactTarget } from '../providers/reader.js';
import { type Current, currentOf } from './current.js';
import { observe } from './observe.js';
import { listUnresolvedThreads, type UnresolvedThread } from './review-threads.js';
import { vetObservation } from './vet.js';

export interface ArtifactInFull extends Current {
  author?: string;
  description: string;
  /** Comments and reviews, oldest first. A review has a verdict. */
  conversation: (Comment & { verdict?: Verdict })[];
  omitted: number;
  /** For a pull request. */
  unresolvedThreads?: UnresolvedThread[];
}

/** `text` is the most that a code host takes, so only the number of entries is ever cut there. */
const limits = { entries: 50, text: 65_536, conversation: 400_000 };

/** A fresh read that no cursor sees, so it notifies nobody. */
export async function readForAgent(
  db: Queryable,
  forges: Forges,
  agent: Account,
  target: ArtifactTarget,
): Promise<ArtifactInFull> {
  const { reader } = configured(forges.open, target.provider);
  const cursor = { ...target, id: '', revision: '', etags: {}, fingerprint: null };
  const tally = { requests: 0, notModified: 0 };
  const reading = await (reader.readWithImages?.(cursor, tally) ?? reader.readArtifact(cursor, tally));
  const inOrder = <Entry extends { at: number }>(...lists: (Entry[] | undefined)[]): Entry[] =>
    lists.flatMap((list) => list ?? []).sort((a, b) => a.at - b.at);
  const latest = new Set(inOrder(reading.observation.comments, reading.observation.reviews).slice(-limits.entries));
  const source = { db, reader, ...target, isPublic: reading.isPublic };
  const observation = await vetObservation(source, reading.observation, (entry) => latest.has(entry));

  const { snapshot } =
    observe(target.snapshot, { ...observation, read: { part: 'whole', ticket: 1, basis: {} } }) ?? target;
  const said = inOrder(observation.comments, observation.reviews);
  const entries = said
    .slice(-limits.entries)
    .map(({ at: _at, by: _by, ...entry }) => ({ ...entry, body: shorten(entry.body, limits.text) }));
  let room = limits.conversation;
  const conversation = entries.slice(entries.findLastIndex(({ body }) => (room -= body.length) < 0) + 1);
  return {
    ...currentOf(snapshot),
    author: observation.opener?.author,
    description: shorten(snapshot.fields.body ?? '', limits.text),
    conversation,
    omitted: said.length - conversation.length,
    ...(target.kind === 'pull_request' && {
      unresolvedThreads: said.some(({ path }) => path !== undefined)
        ? await listUnresolvedThreads(db, forges, agent, {
            pull: target,
            hasStrangersCode: observation.hasStrangersCode,
          })
        : [],
    }),
  };
}
