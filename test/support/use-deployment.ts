import { afterAll, expect, inject, onTestFinished } from 'vitest';
import { Deployment } from './deployment.js';
import { leakedSecrets } from './leaked-secrets.js';
import type { Settings } from './program.js';

/** A running Doorsill that the tests of one file share. Await it at the top of the file. */
export async function sharedDeployment(settings?: Settings): Promise<Deployment> {
  const deployment = await idleDeployment(settings, inject('template'));
  // Otherwise the sweep at boot could find what a test has yet to deliver.
  await (await deployment.start()).logged('Sweep ended');
  return deployment;
}

/** The same, for a file that starts the processes itself. */
export async function idleDeployment(settings?: Settings, template?: string): Promise<Deployment> {
  const deployment = await Deployment.create(inject('services'), settings, template);
  afterAll(() => closeAndSearch(deployment));
  return deployment;
}

/** For a test that starts its own processes. */
export async function ownDeployment(settings?: Settings): Promise<Deployment> {
  const deployment = await Deployment.create(inject('services'), settings);
  onTestFinished(() => closeAndSearch(deployment));
  return deployment;
}

/** Every test that runs Doorsill is also a test that it leaks no secret. */
async function closeAndSearch(deployment: Deployment): Promise<void> {
  const leaks = await leakedSecrets(deployment).finally(() => deployment.close());
  expect(leaks).toEqual([]);
}
