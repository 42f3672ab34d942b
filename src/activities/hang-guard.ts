// A local activity keeps one of the worker's few places for workflow tasks. So while a provider hangs, calls to it are
// left to ordinary activities, and other work goes on.
import { activityInfo } from '@temporalio/activity';
import { Unavailable } from '../platform/failures.js';

const hangMs = 2500;
const avoidMs = 10_000;
const hungAt = new WeakMap<object, number>();

export function refuseLocallyIfHanging(adapter: object): void {
  if (activityInfo().isLocal && performance.now() - (hungAt.get(adapter) ?? -Infinity) < avoidMs)
    throw new Unavailable('The provider has just failed to answer in time.');
}

export async function notingHangs(adapter: object, call: () => Promise<void>): Promise<void> {
  const began = performance.now();
  try {
    await call();
  } catch (error) {
    if (performance.now() - began >= hangMs) hungAt.set(adapter, performance.now());
    throw error;
  }
}
