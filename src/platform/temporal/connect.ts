import { loadClientConnectConfig } from '@temporalio/envconfig';
import { type Config, serviceNotSet } from '../settings/config.js';

export function temporalSettings({ temporalAddress, environment }: Config): ReturnType<typeof loadClientConnectConfig> {
  if (!temporalAddress) throw serviceNotSet('TEMPORAL_ADDRESS', 'Temporal');
  // Variables alone: a profile that someone keeps for Temporal's CLI must not redirect Doorsill.
  return loadClientConnectConfig({
    disableFile: true,
    overrideEnvVars: { ...environment, TEMPORAL_ADDRESS: temporalAddress },
  });
}
