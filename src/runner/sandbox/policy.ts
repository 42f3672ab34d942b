// Decides what a sandboxed command may read and write.
import { join, sep } from 'node:path';
import { folders } from '../driver.js';
import { guardedPaths } from '../git/own-repository.js';

/** A directory in which one topic works. */
export interface Room {
  /** The topic's own folder. */
  folder: string;
  directory: string;
  /** Set if the directory is a repository of the topic's own: the objects that it borrows. */
  borrows?: string;
}

/** What holds for all topics. Each path is absolute. */
export interface Policy {
  hidden: string[];
  /** Shown, although they are inside what is hidden. */
  shown: string[];
}

export interface FileRules {
  denyRead: string[];
  allowRead: string[];
  allowWrite: string[];
  denyWrite: string[];
}

/** Where people and services keep what is their own. The rest of the machine can be read. */
export const privatePlaces = [
  '/home',
  '/root',
  '/Users',
  '/tmp',
  '/var/tmp',
  '/private/tmp',
  '/private/var/folders',
  '/run/user',
  '/run/secrets',
  '/run/credentials',
];

/** The library lets every sandbox write these, so they would be shared. */
const librarysOwn = ['/tmp/claude', '/private/tmp/claude'];

export function isWithin(directory: string, path: string): boolean {
  return join(path, sep).startsWith(join(directory, sep));
}

/**
 * The topic's folder itself cannot be written, and nor can its received files. So the agent can put no link where the
 * runner writes.
 */
export function fileRules({ hidden, shown }: Policy, rooms: Room[]): FileRules {
  const inFolders = (...names: string[]): string[] => [
    ...new Set(rooms.flatMap(({ folder }) => names.map((name) => join(folder, name)))),
  ];
  return {
    denyRead: hidden,
    allowRead: [
      ...shown,
      ...inFolders(folders.received, folders.seed),
      ...rooms.flatMap(({ borrows }) => borrows ?? []),
    ],
    allowWrite: [
      ...rooms.map(({ directory }) => directory),
      ...inFolders(folders.home, folders.temporary, folders.output),
    ],
    denyWrite: [
      ...librarysOwn,
      ...rooms.flatMap(({ directory, borrows }) => (borrows ? guardedPaths.map((path) => join(directory, path)) : [])),
    ],
  };
}
