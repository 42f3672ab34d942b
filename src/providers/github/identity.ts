import type { Writer } from '../artifact.js';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';
import { account } from './shapes.js';

/** Whether GitHub says that these credentials wrote something. By ID: a bot's login differs from place to place. */
export function ownershipCheck(github: GitHub): (repo: string, by: Writer) => Promise<boolean> {
  let ownId: string | undefined;
  return async (repo, { id }) => {
    ownId ??= parseAnswer(account, (await github.request({ repo, path: await github.accountPath() })).data).id;
    return id === ownId;
  };
}
