import { findLocalAddresses } from '../local/access.js';
import { failure, type Finding } from '../operations/doctor/finding.js';
import { examineNetwork } from '../operations/doctor/network.js';
import { examinePostgres } from '../operations/doctor/postgres.js';
import { examineSecrets } from '../operations/doctor/secrets.js';
import { examineTemporal } from '../operations/doctor/temporal.js';
import { OperatorError } from '../platform/operator-error.js';
import { type Config, type Environment, envFilePath, givenSettings } from '../platform/settings/config.js';
import { examineGitHub } from '../providers/github/doctor.js';
import { examineLinear } from '../providers/linear/doctor.js';
import { examineSignIn, loadDespiteSignIn } from '../providers/linear/sign-in-doctor.js';

/** Looks at each part directly, so it works when the server does not. It changes nothing. */
export async function* examineAll(environment: Environment): AsyncGenerator<Finding> {
  let config: Config;
  let signInFault: Finding | undefined;
  try {
    ({ config, signInFault } = loadDespiteSignIn(givenSettings(environment)));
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
  yield* signInFault ? [signInFault] : examineSignIn(config);
  yield* examineGitHub(config);
  yield* examinePostgres(config, config.databaseUrl ?? local?.databaseUrl);
}
