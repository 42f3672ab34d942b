import type { Config } from '../config.js';
import { appUserLookup } from '../linear/app-user.js';
import { createLinearCaller } from '../linear/client.js';
import { openSecret } from '../secrets.js';
import { examine, type Finding, ok, warning } from './finding.js';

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
