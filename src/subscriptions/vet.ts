// Between a provider and a snapshot: our own writes are credited to their agents, and strangers' text is withheld.
import type { Queryable } from '../platform/postgres/database.js';
import { type Observation, type ObservedComment, withheldText } from '../providers/artifact.js';
import type { Member } from '../providers/container.js';
import { type Provider, providers } from '../providers/provider.js';
import type { ForgeReader } from '../providers/reader.js';
import { findWriter } from './ownership.js';

export interface Source {
  db: Queryable;
  provider: Provider;
  reader: ForgeReader;
  repo: string;
  isPublic?: boolean;
}

/** Text for which `isNeeded` is false will reach nobody, so it is withheld without asking who may write. */
export async function vetObservation<Observed extends Omit<Observation, 'read'>>(
  source: Source,
  observation: Observed,
  isNeeded: (entry: ObservedComment) => boolean = () => true,
): Promise<Observed> {
  const { opener, forkedBy, changedBy, fields } = observation;
  const hasStrangersCode = forkedBy && !(await isTrusted(source, forkedBy));
  const vetAll = async <Entry extends ObservedComment>(entries: Entry[] | undefined): Promise<Entry[] | undefined> => {
    const vetted: Entry[] = [];
    for (const entry of entries ?? []) {
      const kept = await vet(source, entry, isNeeded(entry));
      // What the app wrote there, other than for an agent, is a status update.
      if (
        !(providers[source.provider].hasUnmarkedStatus || kept.by.statusId) ||
        kept.by.agentId ||
        !(await source.reader.isOurs(source.repo, kept.by))
      )
        vetted.push(hasStrangersCode ? withoutCode(kept) : kept);
    }
    return entries && vetted;
  };
  const isStrangers = opener && fields.title !== undefined && !(await isTrusted(source, opener));
  // A stranger can change only what they opened.
  const isOutsidersChange =
    changedBy?.by.isBot || (isStrangers && !(changedBy && (await isTrusted(source, changedBy))));
  return {
    ...observation,
    hasStrangersCode,
    isOutsidersChange,
    fields: isStrangers ? { ...fields, title: withheldText, body: withheldText } : fields,
    comments: await vetAll(observation.comments),
    reviews: await vetAll(observation.reviews),
  };
}

export async function vetMember(source: Source, member: Member, isNeeded = true): Promise<Member> {
  const description = await vet(source, member.description, isNeeded);
  return { ...member, description, title: description.withheld ? withheldText : member.title };
}

async function vet<Entry extends ObservedComment>(source: Source, entry: Entry, isNeeded: boolean): Promise<Entry> {
  const { db, provider, reader, repo, isPublic } = source;
  const { marker } = entry.by;
  const writer = marker && (await reader.isOurs(repo, entry.by)) && (await findWriter(db, provider, marker));
  if (writer) return { ...entry, author: writer.handle, by: { ...entry.by, isBot: true, agentId: writer.id } };
  if (!isPublic || (isNeeded && (await isTrusted(source, entry)))) return entry;
  return { ...entry, body: '', diffHunk: undefined, withheld: true };
}

/** The name of a file stays only where someone who is trusted chose to comment on it. */
function withoutCode<Entry extends ObservedComment>(entry: Entry): Entry {
  return { ...entry, diffHunk: undefined, ...(entry.withheld && entry.path && { path: withheldText }) };
}

export async function isTrusted(
  { reader, repo, isPublic }: Omit<Source, 'db'>,
  { author, by }: Pick<ObservedComment, 'author' | 'by'>,
): Promise<boolean> {
  return !isPublic || (by.isBot === true && (await reader.isOurs(repo, by))) || reader.mayWrite(repo, author);
}
