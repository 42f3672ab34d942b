/** Whether a system call failed for one of the given reasons, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

/** For `.catch()`: a path that is not there gives `undefined`, and every other failure stays one. */
export function ifMissing(error: unknown): undefined {
  if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ESRCH')) return undefined;
  throw error;
}
