import { intro, log, outro } from '@clack/prompts';
import { processEnvironment } from '../platform/settings/config.js';
import { newToken } from '../platform/token.js';
import { setUpFirstAgent } from '../wiring/first-agent.js';
import type { SetupFlags } from '../operations/setup/flags.js';
import { setUpGitHub } from '../providers/github/setup.js';
import { setUpLinear } from '../providers/linear/setup.js';
import { setUpPublicUrl } from '../wiring/public-url.js';
import { SavedSettings } from '../operations/setup/saved-settings.js';

/** Each step checks what is already set, asks for what is not, and saves before the next begins. */
export async function setup(flags: SetupFlags): Promise<void> {
  const settings = new SavedSettings(processEnvironment());
  intro('Doorsill setup');
  const publicUrl = await setUpPublicUrl(flags, settings);
  if (flags.linear) await setUpLinear(flags, settings, publicUrl);
  if (flags.github) await setUpGitHub(flags, settings, publicUrl);
  // `serve` cannot keep one in a data directory, as `start` does.
  const { databaseUrl, adminToken } = settings.config;
  if (databaseUrl && 'unset' in adminToken) await settings.save({ DOORSILL_ADMIN_TOKEN: newToken() });
  if (flags.agent !== false) await setUpFirstAgent(flags.agent, settings);

  log.message(`Your settings are in ${settings.path}, which only you can read. From this directory:

  doorsill start                                   run Doorsill, or restart it
  doorsill run --acp claude --repo PATH_TO_CLONE   attach the agent, in another terminal
  doorsill doctor                                  check everything`);
  outro('Then delegate an issue to the app in Linear.');
}
