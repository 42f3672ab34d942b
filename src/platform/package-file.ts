import { fileURLToPath } from 'node:url';

/** A file that ships with Doorsill. `src` and `dist` have the same layout, so this serves both. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../../${relativePath}`, import.meta.url));
}
