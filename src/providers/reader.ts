import type { ArtifactKind, Observation, Writer } from './artifact.js';
import type { ContainerListing, ContainerSnapshot } from './container.js';
import type { Provider } from './provider.js';
import type { Snapshot } from './snapshot.js';

/** What an agent asks to hear of, by the names that people use. */
export type Wanted = { provider: Provider; repo: string } & (
  | { scope: 'artifact'; kind?: ArtifactKind; number: number }
  | { scope: 'container'; kind: ArtifactKind; project?: string }
);

interface Identity {
  provider: Provider;
  kind: ArtifactKind;
  artifactId: string;
  repoId: string | null;
  nodeId: string | null;
  repo: string;
}

export type ArtifactTarget = Identity & { scope: 'artifact'; number: number; snapshot: Snapshot };
export type ContainerTarget = Identity & { scope: 'container'; number: null; snapshot: ContainerSnapshot };
/** The same, by the provider's stable IDs. */
export type Target = ArtifactTarget | ContainerTarget;

/** By request: its ETag, and what a 304 stands for. */
export type Etags = Record<string, { etag: string; kept: unknown; more: boolean }>;

interface Progress {
  id: string;
  revision: string;
  etags: Etags;
  fingerprint: string | null;
}

export type ArtifactCursor = ArtifactTarget & Progress;
export type ContainerCursor = ContainerTarget & Progress;
export type Cursor = ArtifactCursor | ContainerCursor;

/** A cheap summary that changes whenever the artifact does. */
export interface Fingerprint {
  digest: string;
  /** Whether a read shows all that the fingerprint saw. If not it lags, and must not be taken as up to date. */
  isShownBy(reading: ArtifactReading): boolean;
}

export interface ArtifactReading {
  observation: Omit<Observation, 'read'>;
  etags: Etags;
  /** How many the provider listed, on unchanged pages too. `allComments` adds inline ones and reviews with a body. */
  counts?: { comments: number; reviews?: number; dismissed?: number; allComments?: number };
  unfinishedSuiteIds?: string[];
  isPublic?: boolean;
}

export interface Tally {
  requests: number;
  notModified: number;
}

export type OnListFailure = (error: unknown) => void;

/** A provider's read side. Each method fails with `Refusal` or `Unavailable`, and never returns part of a list. */
export interface ForgeReader {
  locate(wanted: Wanted): Promise<Target>;
  /** Whether its name still leads to it. For a provider at which that costs less than `locate`. */
  isWhereItWas?(target: ArtifactTarget): Promise<boolean>;
  /** Whether the provider says that Doorsill wrote it. */
  isOurs(repo: string, by: Writer): Promise<boolean>;
  mayWrite(repo: string, login: string): Promise<boolean>;
  /** By cursor ID. One that the provider did not answer for is left out. */
  fingerprints(cursors: ArtifactCursor[], tally: Tally): Promise<Map<string, Fingerprint>>;
  /** Given `onListFailure`, it may leave out a whole list that fails, and tells of it there. */
  readArtifact(cursor: ArtifactCursor, tally: Tally, onListFailure?: OnListFailure): Promise<ArtifactReading>;
  /** The same for an agent's own eyes, with links to images that open for a few minutes. */
  readWithImages?(cursor: ArtifactCursor, tally: Tally): Promise<ArtifactReading>;
  readChecks?(cursor: ArtifactCursor, headSha: string, tally: Tally): Promise<ArtifactReading>;
  readContainer(cursor: ContainerCursor, tally: Tally): Promise<ContainerListing & { etags: Etags }>;
}

/** A provider that is not configured has none. */
export type ForgeReaders = Partial<Record<Provider, ForgeReader>>;
