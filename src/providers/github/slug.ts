import { Remembered } from '../../platform/remember.js';
import { parseAnswer } from './answer.js';
import type { AppCredentials } from './credentials.js';
import { toFailure } from './errors.js';
import { app as appShape } from './shapes.js';

/** An App can be renamed. */
const rememberMs = 10 * 60_000;

/** The name by which people mention the App. */
export interface AppSlug {
  read(): Promise<string>;
  /** Undefined until it has been read once. It waits for nothing, and has the name read again if that is due. */
  known(): string | undefined;
}

export function appSlug(app: AppCredentials): AppSlug {
  const remembered = new Remembered<string>(rememberMs);
  let last: string | undefined;
  let nextTryAt = 0;
  const read = (): Promise<string> =>
    remembered.get('', async () => {
      const { data } = await app.getAsApp('/app').catch((error: unknown) => Promise.reject(toFailure(error)));
      return (last = parseAnswer(appShape, data).slug.toLowerCase());
    });
  return {
    read,
    known() {
      if (Date.now() >= nextTryAt) {
        nextTryAt = Date.now() + 60_000;
        read().catch(() => undefined);
      }
      return last;
    },
  };
}
