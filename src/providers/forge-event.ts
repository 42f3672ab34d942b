import type { ArtifactKind, Observation, ReadPart } from './artifact.js';
import type { Member } from './container.js';
import type { OriginEvent } from './origin-event.js';
import type { Provider } from './provider.js';

/** A webhook about an issue or pull request, from either provider. */
export interface ForgeEvent {
  provider: Provider;
  /** The provider's event and action, for logs. */
  name: string;
  /** What people call its subject. */
  subject: string;
  repoId?: string;
  repo?: string;
  isPublic?: boolean;
  /** The fields that could not be read. The event then says only what it is about. */
  unreadable?: string;
  artifact?: {
    id: string;
    observation: Observation;
    /** The payload contradicts itself or is unreadable, so its fields are left out and a read settles it. */
    doubtful?: boolean;
  };
  /** The artifact may be new to this container. */
  arrival?: { containerId: string; kind: ArtifactKind; member: Member };
  /** The checks of this commit may have changed. A single run that has finished is `run/<ID>`. */
  checks?: { headSha: string; finishedSuiteId?: string };
  /** This branch has moved, so the pull requests into it may no longer merge. */
  movedBranch?: string;
  /** Something that no snapshot holds may have changed whether the pull request can be merged. */
  bearsOnMerge?: true;
}

/** What one webhook of the code host's comes to. */
export interface HostWebhook {
  change: ForgeEvent;
  /** Set if it may ask the app for work. */
  prompt?: OriginEvent;
}

/** A read that an event calls for, with what it must show if it does not lag behind that event. */
export interface ReadRequest {
  cursorId: string;
  part: ReadPart;
  notBefore?: number;
  finishedSuiteId?: string;
  /** Those of the other events that it is made for. */
  finishedSuiteIds?: string[];
  /** The delivery that makes it. Absent from the histories of earlier releases, and so is the wait before it. */
  reader?: string;
  waitMs?: number;
  /** Another delivery has claimed it, so this one reads only if that claim lapses. */
  isStandby?: boolean;
}
