import { type Config, type Environment, envFilePath, givenSettings, loadConfig } from '../config.js';
import { OperatorError } from '../domain/operator-error.js';
import { findLocalAddresses } from '../local-access.js';
import { failure, type Finding } from './finding.js';
import { examineGitHub } from './github.js';
import { examineLinear } from './linear.js';
import { examineNetwork } from './network.js';
import { examinePostgres } from './postgres.js';
import { examineSecrets } from './secrets.js';
import { examineTemporal } from './temporal.js';

/** Looks at each part directly, so it works when the server does not. It changes nothing. */
export async function* examineAll(environment: Environment): AsyncGenerator<Finding> {
  let config: Config;
  try {
    config = loadConfig(givenSettings(environment));
  } catch (error) {
    if (!(error instanceof OperatorError)) throw error;
    yield { check: 'Settings', ...failure(error.message, 'Correct that, or run `doorsill setup`.') };
    return;
  }
  const local = await findLocalAddresses(config.dataDir);
  yield* examineSecrets(config, envFilePath(environment));
  yield* examineTemporal(config, local?.temporalAddress);
  yield* examineNetwork(config);
  yield* examineLinear(config);
  yield* examineGitHub(config);
  yield* examinePostgres(config, config.databaseUrl ?? local?.databaseUrl);
}
