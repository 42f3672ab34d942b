import { afterAll, inject } from 'vitest';
import { Deployment } from './deployment.js';
import { leakedSecrets } from './leaked-secrets.js';

/** Like `sharedDeployment`, for a file that starts the processes itself. */
export async function idleDeployment(): Promise<Deployment> {
  const deployment = await Deployment.create(inject('services'));
  afterAll(async () => {
    const leaks = await leakedSecrets(deployment).finally(() => deployment.close());
    if (leaks.length > 0) throw new Error(`A secret shows in ${leaks.join(', ')}.`);
  });
  return deployment;
}
