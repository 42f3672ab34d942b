// What each real agent program sends to its model for an issue with a screenshot, and a label that chooses a profile.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { png } from '../support/pictures.js';
import { eventually } from '../support/runner-scenes.js';
import { longLease, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';
import { agentScene } from './scene.js';

const doorsill = await sharedDeployment(longLease);
const { linear, admin } = doorsill;
const { deliver, issueOwnedBy, followUp } = turnScenes(doorsill);
await doorsill.addAgent('supervisor');
linear.createLabel('Hard');
await admin.setRoute({ kind: 'label', name: 'Hard', profile: 'deep' });

describe.each([
  ['claude', { model: 'sonnet', effort: 'low' }, /"model":"claude-sonnet[^]*"effort":"low"/],
  ['codex', { model: 'gpt-5.5', effort: 'high' }, /"model":"gpt-5\.5"[^]*"effort":"high"/],
  ['opencode', { model: 'scripted/large' }, /"model":"large"/],
  ['gemini', { model: 'gemini-2.5-pro' }, /gemini-2\.5-pro/],
])('%s', (name, profile, chosen) => {
  test("sends the issue's screenshot to the model that the label chose, and shows a file of its own", async () => {
    const agent = await doorsill.addAgent(undefined, { role: 'manager' });
    const { run, launch, model, tools, directory } = await agentScene(doorsill, name, agent);
    // The scripted model speaks only gpt-5.5's form of tools, so Codex's own choice is made another.
    const own = join(directory, 'home/.codex/config.toml');
    if (name === 'codex') writeFileSync(own, readFileSync(own, 'utf8').replace('gpt-5.5', 'gpt-5.6-luna'));
    const config = ['--config', join(directory, 'doorsill.yaml')];
    writeFileSync(join(directory, 'deep.md'), 'Measure twice.');
    writeFileSync(
      config[1],
      stringify({ allow: ['read', 'edit'], profiles: { deep: { ...profile, instructions: 'deep.md' } } }),
    );
    const wrong = launch([...config, '--model', 'no-such-model']);
    expect([await wrong.exited, wrong.stderr]).toEqual([1, expect.stringContaining('It offers: ')]);
    expect(wrong.stderr).toContain(profile.model);

    const first = await run(config);
    const output = () => /save it in (\S+) and link/.exec(model.requests[0])[1];
    model.willAnswer(async () => tools.write(join(output(), 'notes.txt'), 'Seen.\n'), {
      text: 'See [my notes](notes.txt).',
    });
    const issue = await issueOwnedBy(agent);
    linear.updateIssue(issue, {
      labels: ['Hard'],
      description: `It looks like ![this](${linear.uploadFile(png, 'image/png')})`,
    });
    const sessionId = await deliver(linear.delegate(issue, { guidance: 'Keep it small.' }));
    const answer = (start) =>
      eventually(
        () => linear.session(sessionId).activities.find(({ content }) => content.body?.startsWith(start))?.content.body,
      );
    expect(String(linear.uploadAt(/\((.*)\)/.exec(await answer('See '))[1]).bytes)).toBe('Seen.\n');
    const sent = (index) => model.paths.at(index) + model.requests.at(index);
    expect([chosen.test(sent(0)), sent(0).includes(png.toString('base64'))]).toEqual([true, true]);

    await first.stop();
    await run(config);
    model.willAnswer({ text: 'Still here.' });
    await followUp(sessionId, 'And now?');
    await answer('Still here.');
    expect([
      chosen.test(sent(-1)),
      ...['Measure twice.', 'Keep it small.'].map((words) => sent(-1).includes(words)),
    ]).toEqual([true, true, true]);
  });
});
