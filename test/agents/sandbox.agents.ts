import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { installSandboxPrograms } from '../support/apt.js';
import { forgeScenes, quietDeployment } from '../support/forge-scenes.js';
import { hostedRemote } from '../support/gateway-scene.js';
import { git } from '../support/git.js';
import { eventually, runnerScene } from '../support/runner-scenes.js';
import { turnScenes } from '../support/turn-scenes.js';
import { startScriptedModel } from './model/server.js';
import { offlineAgents, offlineSettings } from './offline.js';
import { programSettings } from './programs.js';

await installSandboxPrograms();
const doorsill = await quietDeployment();
const { github, linear } = doorsill;
github.setAppPermissions({ contents: 'write' });
await doorsill.addAgent('supervisor');

test.each(Object.entries(offlineAgents))(
  'promise 7: %s goes from a delegation to a pull request in the sandbox, with its saved login, no git credentials and no ask',
  async (name, tools) => {
    // At this address it is reached through the sandbox's proxy, as a real model is.
    const model = await startScriptedModel('127.0.0.2');
    onTestFinished(model.close);
    const { agent, directory, run, reply, person } = await runnerScene(
      doorsill,
      await doorsill.addAgent(undefined, { role: 'manager' }),
    );
    const shop = hostedRemote(doorsill, directory);
    const home = join(directory, 'home');
    const offline = offlineSettings(tools, home, model.url);
    const settings = {
      ...programSettings,
      ...offline,
      ...tools.logIn(home, 'the-saved-key', offline),
      GIT_CONFIG_NOSYSTEM: '1',
    };
    writeFileSync(join(home, 'private'), 'Only for the user');
    const env = ['npm_config_offline', 'METADATA_SERVER_DETECTION'];
    writeFileSync(
      join(directory, 'doorsill.yaml'),
      stringify({ acp: name, sandbox: true, allow: 'all', env, repos: { [shop.name]: {} } }),
    );
    const start = async () => {
      const runner = run(['--config', join(directory, 'doorsill.yaml')], settings);
      return runner.logged('Waiting for work').then(() => runner);
    };
    const runner = await start();

    model.willAnswer(
      tools.shell(
        `cat ${home}/private; echo 'A note.' >NOTES.md && git add NOTES.md && git commit -qm 'Add a note' && git push -q`,
      ),
      tools.doorsill('create_pull_request', { title: 'Add a note' }),
      { text: 'I opened the pull request.' },
    );
    const { deliver, issueOwnedBy } = turnScenes(doorsill);
    await deliver(linear.delegate(await issueOwnedBy(agent), { promptContext: 'Add a note' }));
    const topic = (await eventually(async () => (await agent.listTopics())[0])).id;
    expect(await reply(topic)).toBe('I opened the pull request.');
    const [pullRequest] = github.artifacts(shop.name);
    expect(git(shop.origin, 'show', `${pullRequest!.branch}:NOTES.md`)).toBe('A note.');

    // Its session is in the topic's own home, and a new process finds it there.
    await runner.stop();
    const again = await start();
    model.willAnswer({ text: 'It is merged.' });
    await forgeScenes(doorsill).deliver(github.merge(pullRequest!));
    expect(await reply(topic, 2)).toBe('It is merged.');
    expect(model.requests.at(-1)).toContain('git add NOTES.md');
    expect(again.output).not.toContain('rebuilding');

    expect(model.requests.join()).not.toContain('Only for the user');
    expect(model.keys.filter((key) => !key.endsWith('the-saved-key'))).toEqual([]);
    expect((await person.listMessages(topic)).filter(({ ask }) => ask)).toEqual([]);
    expect(model.outsideRequests).toEqual([]);
  },
);
