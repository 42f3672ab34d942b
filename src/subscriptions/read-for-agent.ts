import type { Comment, Verdict } from '../providers/artifact.js';
import { type Current, currentOf } from './current.js';
import { observe } from './observe.js';
import type { ArtifactTarget } from '../providers/reader.js';
import { shorten } from '../platform/text.js';
import type { Queryable } from '../platform/postgres/database.js';
import { configured, type Forges } from '../forge/forges.js';
import { vetObservation } from './vet.js';

export interface ArtifactInFull extends Current {
  author?: string;
  description: string;
  /** Comments and reviews, oldest first. A review has a verdict. */
  conversation: (Comment & { verdict?: Verdict })[];
  omitted: number;
}

const limits = { entries: 50, entry: 8000, description: 32_000 };

/** A fresh read that no cursor sees, so it notifies nobody. */
export async function readForAgent(db: Queryable, forges: Forges, target: ArtifactTarget): Promise<ArtifactInFull> {
  const { reader } = configured(forges.open, target.provider);
  const reading = await reader.readArtifact(
    { ...target, id: '', revision: '', etags: {}, pulse: null },
    { requests: 0, notModified: 0 },
  );
  const inOrder = <Entry extends { at: number }>(...lists: (Entry[] | undefined)[]): Entry[] =>
    lists.flatMap((list) => list ?? []).sort((a, b) => a.at - b.at);
  const latest = new Set(inOrder(reading.observation.comments, reading.observation.reviews).slice(-limits.entries));
  const source = { db, reader, ...target, isPublic: reading.isPublic };
  const observation = await vetObservation(source, reading.observation, (entry) => latest.has(entry));

  const { snapshot } =
    observe(target.snapshot, { ...observation, read: { part: 'whole', ticket: 1, basis: {} } }) ?? target;
  const said = inOrder(observation.comments, observation.reviews);
  return {
    ...currentOf(snapshot),
    author: observation.opener?.author,
    description: shorten(snapshot.fields.body ?? '', limits.description),
    conversation: said
      .slice(-limits.entries)
      .map(({ at: _at, by: _by, ...entry }) => ({ ...entry, body: shorten(entry.body, limits.entry) })),
    omitted: Math.max(said.length - limits.entries, 0),
  };
}
