import { examine, failure, type Finding, ok, warning } from '../../operations/doctor/finding.js';
import { ifRefused } from '../../platform/failures.js';
import type { Config } from '../../platform/settings/config.js';
import { openSecret } from '../../platform/settings/secrets.js';
import { appUserLookup } from './app-user.js';
import { createAsker } from './ask.js';
import { createLinearCaller } from './client.js';
import { findRuleSubject } from './routing-reads.js';
import { describeTeams, howToGrantTeams, readTeamKeys } from './teams.js';

export async function* examineLinear({ linear, epics }: Config): AsyncGenerator<Finding> {
  if (!linear.enabled) {
    yield {
      check: 'Linear',
      ...warning('No Linear app is set, so nothing can be delegated.', 'Run `doorsill setup`.'),
    };
    return;
  }
  const fix = 'Run `doorsill setup`, which checks the credentials as you paste them.';
  const caller = createLinearCaller({ ...linear, clientSecret: openSecret(linear.clientSecret, () => undefined) });
  const token = await examine('Linear token', fix, async () => {
    const { displayName, id } = await appUserLookup(caller)();
    return ok(`Linear knows the app as @${displayName ?? id}.`);
  });
  yield token;
  if (token.status !== 'ok') return;

  yield examine('Linear teams', 'Run `doorsill doctor` again once Linear answers.', async () => {
    const keys = await readTeamKeys(caller);
    return keys.length > 0
      ? ok(`${describeTeams(keys)}\n${howToGrantTeams}`)
      : failure(describeTeams(keys), howToGrantTeams);
  });

  const { label } = epics;
  if (!label) return;
  yield examine('Epic label', 'Make the label in Linear, or correct LINEAR_EPIC_LABEL.', async () => {
    const { name } = await findRuleSubject(createAsker(caller), 'label', label).catch(ifRefused({ name: undefined }));
    if (!name) throw new Error(`Linear shows the app no label named "${label}".`);
    return ok(`A delegated parent with the label "${name}" is run as an epic.`);
  });
}
