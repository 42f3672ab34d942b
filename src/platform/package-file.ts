import { fileURLToPath } from 'node:url';

/** A file that ships with Doorsill. `src` and `dist` are both one level below the package's root. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}
