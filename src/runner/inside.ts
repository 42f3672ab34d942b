import { constants, lstatSync, realpathSync } from 'node:fs';
import { type FileHandle, lstat, open, readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';

/** Whether a path that an agent names is in `directory`, once links are followed. The file need not exist yet. */
export function isInside(directory: string, path: string): boolean {
  // An agent reads `~` as its home, and may read `..` after a link either way.
  if (path.startsWith('~') || path.split(sep).includes('..')) return false;
  try {
    return `${realPath(isAbsolute(path) ? path : join(directory, path))}${sep}`.startsWith(
      join(realPath(directory), sep),
    );
  } catch {
    // Such as a link that leads nowhere yet.
    return false;
  }
}

function realPath(path: string): string {
  const exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  return exists ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/**
 * Opens a plain file that is in `folder` itself, where an agent can write. The folder's own path must be free of links.
 * Throws for anything else, such as a link of either kind to a file elsewhere.
 */
export async function usePlainFile<Result>(
  { folder, path, called }: { folder: string; path: string; called: string },
  access: 'read' | 'write',
  use: (file: FileHandle, size: number) => Promise<Result>,
): Promise<Result> {
  const outside = new Error(`It is not in ${called}.`);
  const resolveInside = async (): Promise<string> => {
    const real = await realpath(path).catch(() => Promise.reject(new Error('There is no such file.')));
    if (!real.startsWith(folder + sep)) throw outside;
    return real;
  };

  // Without blocking, in case it is a pipe.
  const mode =
    (access === 'read' ? constants.O_RDONLY : constants.O_WRONLY) | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const file = await open(await resolveInside(), mode);
  try {
    // Looked up again, in case a folder on the way was swapped for a link in between. Only Linux can say for certain.
    const [opened, named] = [await file.stat(), await lstat(await resolveInside())];
    const isElsewhere =
      process.platform === 'linux' && !(await readlink(`/proc/self/fd/${file.fd}`)).startsWith(folder + sep);
    if (!opened.isFile()) throw new Error('It is not a plain file.');
    if (isElsewhere || opened.ino !== named.ino || opened.dev !== named.dev || opened.nlink > 1) throw outside;
    return await use(file, opened.size);
  } finally {
    await file.close();
  }
}
