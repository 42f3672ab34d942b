import type { Config } from '../../platform/settings/config.js';
import { appUserLookup } from './app-user.js';
import { createLinearCaller } from './client.js';
import { openSecret } from '../../platform/settings/secrets.js';
import { examine, type Finding, ok, warning } from '../../operations/doctor/finding.js';

export async function* examineLinear({ linear }: Config): AsyncGenerator<Finding> {
  if (!linear.enabled) {
    yield {
      check: 'Linear',
      ...warning('No Linear app is set, so nothing can be delegated.', 'Run `doorsill setup`.'),
    };
    return;
  }
  const fix = 'Run `doorsill setup`, which checks the credentials as you paste them.';
  yield examine('Linear token', fix, async () => {
    const caller = createLinearCaller({ ...linear, clientSecret: openSecret(linear.clientSecret, () => undefined) });
    const { displayName, id } = await appUserLookup(caller)();
    return ok(`Linear knows the app as @${displayName ?? id}.`);
  });
}
