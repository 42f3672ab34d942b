import { dirname } from 'node:path';
import { intro, log, outro } from '@clack/prompts';
import type { SetupFlags } from '../operations/setup/flags.js';
import { type RunnersMachine, setUpRunnerFile } from '../operations/setup/runner-file.js';
import { SavedSettings } from '../operations/setup/saved-settings.js';
import { processEnvironment } from '../platform/settings/config.js';
import { newToken } from '../platform/token.js';
import { setUpGitHub } from '../providers/github/setup.js';
import { setUpLinear } from '../providers/linear/setup.js';
import { setUpSignIn } from '../providers/linear/sign-in-setup.js';
import { setUpFirstAgent } from './first-agent.js';
import { setUpPublicUrl } from './public-url.js';

/** Each step checks what is already set, asks for what is not, and saves before the next begins. */
export async function setup(flags: SetupFlags, machine: RunnersMachine): Promise<void> {
  const settings = new SavedSettings(processEnvironment());
  intro('Doorsill setup');
  const publicUrl = await setUpPublicUrl(flags, settings);
  // A run that the flags or the settings answer in full must not stop at an offer, even at a terminal.
  const mayOffer = !flags.linearClientId && !settings.all.LINEAR_OAUTH_CLIENT_ID;
  if (flags.linear) await setUpLinear(flags, settings, publicUrl);
  await setUpSignIn(flags, settings, { publicUrl, mayOffer });
  if (flags.github) await setUpGitHub(flags, settings, { publicUrl, mayOffer });
  // `serve` cannot keep one in a data directory, as `start` does.
  const { databaseUrl, adminToken } = settings.config;
  if (databaseUrl && 'unset' in adminToken) await settings.save({ DOORSILL_ADMIN_TOKEN: newToken() });
  if (flags.agent !== false) await setUpFirstAgent(flags.agent, settings);
  const hasRunner = flags.agent !== false || flags.acp || flags.repo;
  if (hasRunner)
    await setUpRunnerFile(
      flags,
      { folder: dirname(settings.path), publicUrl, mayOffer, hasGateway: settings.config.github.gateway === 'on' },
      machine,
    );

  const run = hasRunner ? '\n  doorsill run      attach the agent that doorsill.yaml names, in another terminal' : '';
  log.message(`Your settings are in ${settings.path}, which only you can read. From this directory:

  doorsill start    run Doorsill, or restart it${run}
  doorsill doctor   check everything`);
  outro('Then delegate an issue to the app in Linear.');
}
