import { ApiError, DoorsillClient } from '../client/index.js';
import { findLocalAdminToken, findLocalUrl } from '../local/access.js';
import { messageOf } from '../platform/failures.js';
import { OperatorError } from '../platform/operator-error.js';
import { type ClientConfig, givenSettings, loadClientConfig } from '../platform/settings/config.js';
import { openSecret } from '../platform/settings/secrets.js';
import { isLoopback } from '../platform/settings/variables.js';

/** Calls the server that the settings name, or else the one that `doorsill start` runs here. */
export async function callServer<Answer>(call: (client: DoorsillClient) => Promise<Answer>): Promise<Answer> {
  const config = loadClientConfig(givenSettings());
  const localUrl = await findLocalUrl(config.dataDir);
  const url = config.url ?? localUrl ?? config.listenUrl;
  const client = new DoorsillClient(url, await readToken(config, url, localUrl));
  try {
    return await call(client);
  } catch (error) {
    if (error instanceof ApiError) throw new OperatorError(error.message);
    const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw new OperatorError(`Cannot reach Doorsill at ${url}. Run \`doorsill start\`, or set DOORSILL_URL. (${cause})`);
  }
}

async function readToken(config: ClientConfig, url: string, localUrl: string | undefined): Promise<string> {
  const given = [config.token, config.adminToken].find((source) => !('unset' in source));
  // The local server's token must not travel to another one.
  const isLocal = url === localUrl || (localUrl && isLoopback(url) && new URL(url).port === new URL(localUrl).port);
  const source = given ?? (isLocal ? findLocalAdminToken(config.dataDir) : undefined);
  if (!source) {
    throw new OperatorError(
      `No token for ${url}. Set DOORSILL_TOKEN, or run \`doorsill start\` on this machine first.`,
    );
  }
  return openSecret(source, console.error)
    .read()
    .catch((error: unknown) => {
      throw new OperatorError(messageOf(error));
    });
}
