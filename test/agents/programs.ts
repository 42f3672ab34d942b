// Installs the real agents in the user's cache, once, as `doorsill run` would, with the Node that they need.
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { acpCommand } from '../../src/cli/acp-command.js';
import { condaInstallation } from '../../src/local/conda.js';
import { install } from '../../src/local/install.js';
import { createProgramCache, programCache } from '../../src/local/program-cache.js';
import { loadConfig } from '../../src/platform/settings/config.js';
import { offlineAgents } from './offline.js';

const { cacheDir } = loadConfig({});
const isNodeTooOld = Number.parseInt(process.versions.node, 10) < 22;
const newerNode = join(programCache(cacheDir), 'node-22');

/** What a runner needs to find the programs, though its home is not the user's. No agent is on this PATH. */
export const programSettings = {
  XDG_CACHE_HOME: dirname(cacheDir),
  PATH: [isNodeTooOld ? join(newerNode, 'bin') : dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
};

export default async function installPrograms(): Promise<void> {
  const options = { cacheDir, env: process.env, report: console.log };
  if (isNodeTooOld && !existsSync(newerNode)) {
    const conda = await condaInstallation(process.env, 'nodejs=22');
    if (!conda) throw new Error('The agents need Node 22. Run this with it, or put micromamba on PATH.');
    await createProgramCache(cacheDir);
    await install(options, { ...conda, path: newerNode, program: 'bin/node', advice: 'Run this with Node 22.' });
  }
  const env = { ...process.env, PATH: programSettings.PATH };
  for (const name of Object.keys(offlineAgents)) await acpCommand(name, { ...options, env });
}
