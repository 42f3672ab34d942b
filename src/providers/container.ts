import { digest } from '../platform/digest.js';
import type { Address, ObservedComment } from './artifact.js';

/** An issue or pull request, as its container lists it. */
export interface Member {
  artifactId: string;
  address: Address;
  title: string;
  description: ObservedComment;
  nodeId?: string;
  isOpen?: boolean;
  /** A pull request's head branch, unless that is in a fork. */
  branch?: string;
}

/** Which members are known is a set in the database. Positions only bound how far back a read has to go. */
export interface ContainerSnapshot {
  /** How many members have been announced. */
  opened: number;
  /** GitHub's numbers up to this were there before the first subscriber. Absent until the first read. */
  oldThrough?: number;
  /** A read lists what is past this position: a number on GitHub, an update time on Linear. */
  floor: number;
  /** The highest position that the last read saw. */
  nextFloor: number;
}

export interface ContainerListing {
  members: Member[];
  highest: number;
  isPublic?: boolean;
  /** From a first read that does not list every member. */
  oldThrough?: number;
}

export const emptyContainer: ContainerSnapshot = { opened: 0, floor: 0, nextFloor: 0 };

export function containerRevision({ opened }: ContainerSnapshot): string {
  return digest({ opened });
}

/**
 * Only a read raises the floor: a webhook for #11 says nothing of #10. It stays one read behind, because a
 * list can lag and show #11 first.
 */
export function afterListing(
  before: ContainerSnapshot,
  { highest, oldThrough = 0 }: ContainerListing,
): ContainerSnapshot {
  if (before.oldThrough === undefined) return { ...before, oldThrough, floor: highest, nextFloor: highest };
  return { ...before, floor: before.nextFloor, nextFloor: Math.max(before.nextFloor, highest) };
}
