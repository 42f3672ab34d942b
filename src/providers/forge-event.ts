import type { Provider } from './webhook.js';
import type { ArtifactKind, Observation, ReadPart } from './artifact.js';
import type { Member } from './container.js';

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
  artifact?: {
    id: string;
    observation: Observation;
    /** The payload contradicts itself, so its fields are left out and a read settles it. */
    doubtful?: boolean;
  };
  /** The artifact may be new to this container. */
  arrival?: { containerId: string; kind: ArtifactKind; member: Member };
  /** The checks of this commit may have changed. */
  checks?: { headSha: string; finishedSuiteId?: string };
}

/** A read that an event calls for, with what it must show if it does not lag behind that event. */
export interface ReadRequest {
  cursorId: string;
  part: ReadPart;
  notBefore?: number;
  finishedSuiteId?: string;
}
