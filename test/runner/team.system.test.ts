import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { fileMarkdown } from '../../src/client/index.js';
import { forgeScenes, quietDeployment } from '../support/forge-scenes.js';
import { git, gitEnvironment, newRemote } from '../support/git.js';
import { png } from '../support/pictures.js';
import { eventually, runnerScene } from '../support/runner-scenes.js';
import { turnScenes } from '../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { github, linear, admin, db } = doorsill;
await doorsill.addAgent('supervisor');
const { deliver } = forgeScenes(doorsill);
const { delegate } = turnScenes(doorsill);

async function teamScene() {
  const scene = await runnerScene(doorsill, await doorsill.addAgent(undefined, { role: 'manager' }));
  function runWith(file: object, ...flags: string[]) {
    writeFileSync(join(scene.directory, 'doorsill.yaml'), stringify(file));
    return scene.run(['--config', join(scene.directory, 'doorsill.yaml'), ...flags], gitEnvironment);
  }
  const startWith = async (options, text = 'Go.') =>
    (await scene.person.startTopic(scene.agent.handle, crypto.randomUUID(), text, undefined, options)).topicId;
  return { ...scene, runWith, startWith };
}

/** Adds the API when it first sees the issue, then opens a pull request in each repository, and reports their merges. */
const worker = `
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
const { DOORSILL_URL, DOORSILL_TOKEN, DOORSILL_TOPIC_ID, DOORSILL_REPOS, DOORSILL_OUTPUT_DIR, DOORSILL_REPO } = process.env;
const headers = { Authorization: 'Bearer ' + DOORSILL_TOKEN, 'Doorsill-Topic': DOORSILL_TOPIC_ID };
const tool = (name, input) => fetch(DOORSILL_URL + '/api/v1/tools/' + name, { method: 'POST', headers, body: JSON.stringify(input) });
const [prompt, repos] = [readFileSync(0, 'utf8'), JSON.parse(DOORSILL_REPOS)];
if (repos.length === 1) await tool('add_repository', { repo: DOORSILL_REPO.replace('shop', 'api') });
else if (prompt.includes('added the repository')) {
  const unclear = await tool('create_pull_request', { title: 'Which?' });
  for (const { repo, directory, branch } of repos) {
    if (!existsSync(directory + '/ready') || !prompt.includes(branch)) process.exit(1);
    execSync('git commit -q --allow-empty -m Work && git push -qu origin ' + branch, { cwd: directory });
    await tool('create_pull_request', { repo, title: 'Work' });
  }
  writeFileSync(DOORSILL_OUTPUT_DIR + '/notes.txt', 'Notes');
  console.log('Opened both, after a ' + unclear.status + '. [Notes](notes.txt)');
} else console.log(prompt.match(/\\S+#\\d+(?=:)/g).map((name) => 'Heard ' + name).join());
`;

test('one runner, three repositories: an issue that needs two ends with two pull requests, both followed to their merge', async () => {
  const { runWith, directory, agent, replies, person } = await teamScene();
  const [shop, api] = ['shop', 'api', 'docs'].map((name) => {
    const { origin } = newRemote(join(directory, name));
    return github.createRepository({ name, gitDirectory: origin });
  });
  git(directory, 'clone', 'shop', 'clone');
  writeFileSync(join(directory, 'worker.mjs'), worker);
  const [owner] = shop.fullName.split('/');
  const repos = {
    [shop.fullName]: { path: 'clone', setup: 'touch ready' },
    [`${owner}/*`]: { url: `${directory}/*`, setup: 'touch ready' },
  };
  runWith({ exec: `'${process.execPath}' ${directory}/worker.mjs`, history: false, repos });
  await admin.setRoute({ kind: 'team', name: 'ENG', repos: [shop.fullName] });

  const { issue, sessionId } = await delegate('Change both.', agent);
  const { topicId } = await admin.explainRoute(issue.identifier);
  const said = () =>
    linear.session(sessionId).activities.map(({ content }) => content.body ?? `${content.action} ${content.parameter}`);
  const [, notes] = await eventually(
    () => /Opened both, after a 400\. \[Notes\]\((.*)\)/.exec(said().join('\n')) ?? undefined,
  );
  expect(String(linear.uploadAt(notes).bytes)).toBe('Notes');

  for (const repo of [shop, api]) {
    const [{ number }, ...others] = github.artifacts(repo);
    expect(others).toEqual([]);
    await deliver(github.merge({ repo: repo.fullName, number }));
    await expect.poll(() => replies(topicId)).toContain(`Heard ${repo.fullName}#${number}`);
    await expect.poll(() => said().join('\n')).toContain(`Merged pull request [${repo.fullName}#${number}]`);
  }
  expect((await person.getTopic(topicId)).repos).toEqual([shop.fullName, api.fullName]);
  expect(git(directory, '-C', 'docs', 'branch')).toBe('* main');
});

test('a warm agent is told of a forced push, a failed set-up reaches the person, and the time limit ends a hook', async () => {
  const { runWith, directory, acp, startWith, reply, person, seen, ended, wait } = await teamScene();
  const remote = newRemote(join(directory, 'origin'));
  const repos = Object.fromEntries(
    ['good', 'broken', 'hangs'].map(
      (name) => (git(directory, 'clone', 'origin', name), [`acme/${name}`, { path: name }]),
    ),
  );
  repos['acme/broken'].setup = 'echo No registry; exit 1';
  writeFileSync(join(directory, 'hangs/.git/hooks/post-checkout'), '#!/bin/sh\nexec sleep 300\n', { mode: 0o755 });
  runWith({ repos, 'time-limit': '6s' }, ...acp());
  const [hangs, broken, good] = [
    await startWith({ repos: ['acme/hangs'] }),
    await startWith({ repos: ['acme/broken'] }),
    await startWith({ repos: ['acme/good'] }),
  ];

  await reply(good);
  const { text, pid } = await seen('session/prompt');
  git(remote.person, 'commit', '--amend', '-m', 'Corrected');
  git(remote.person, 'push', 'origin', `HEAD:refs/heads/${/on the branch (\S+),/.exec(text)[1]}`);
  await person.postMessage(good, 'Again.');
  expect(await seen('session/prompt', 2)).toMatchObject({ pid, text: expect.stringContaining('Someone has') });

  const failed = await ended(broken);
  expect(failed.error).toMatch(/setup command of acme\/broken.*No registry/s);
  await expect.poll(() => person.readLog(failed.id)).toMatchObject([{ text: expect.stringContaining('No registry') }]);
  expect((await ended(hangs)).error).toContain('time limit');

  await Promise.all([hangs, broken].map((id) => person.stopTopic(id)));
  await startWith({ repos: ['acme/unserved'] });
  expect((await wait()).reason).toMatch(/acme\/unserved.*doorsill\.yaml/);
});

test('a profile sets the model, the effort and the instructions, which a rebuilt session gets again', async () => {
  const { runWith, directory, acp, startWith, reply, person, seen, recorded, wait } = await teamScene();
  for (const name of ['team', 'deep']) writeFileSync(join(directory, `${name}.md`), `/${name} rules`);
  const file = {
    instructions: 'team.md',
    profiles: { deep: { model: 'Large', effort: 'high', instructions: 'deep.md' } },
  };
  const wrong = runWith(file, '--model', 'huge', ...acp('models'));
  expect([await wrong.exited, wrong.stderr]).toEqual([
    1,
    expect.stringContaining('does not offer the model huge. It offers: small, large.'),
  ]);

  runWith(file, ...acp('models'));
  const topic = await startWith({ profile: 'deep' });
  const { text, sessionId } = await seen('session/prompt');
  const set = (id) =>
    recorded(id)
      .filter((change) => change.sessionId === sessionId)
      .map(({ value }) => value);
  expect([set('model'), set('thought_level')]).toEqual([['large'], ['high']]);
  expect(text).toMatch(/^Your team's instructions.*\n\n\/team rules\n\n\/deep rules/);
  await reply(topic);

  writeFileSync(join(directory, 'deep.md'), 'New rules');
  await person.postMessage(topic, 'Again.');
  expect((await seen('session/prompt', 2)).text).toMatch(/team rules\n\nNew rules\n\nThe conversation so far/);
  await startWith({ profile: 'unknown' });
  expect((await wait()).reason).toContain('the profile unknown, and the runner has deep');
});

test('an ACP agent gets each file on disk and each image as one, and a runner that takes a topic back catches up', async () => {
  const { runWith, directory, acp, startWith, reply, person, seen, agent } = await teamScene();
  writeFileSync(join(directory, 'team.md'), 'Rules');
  mkdirSync(join(directory, 'here'));
  const runner = runWith({ instructions: 'team.md', cwd: 'here' }, ...acp('images', 'system-prompt', 'resume'));
  const links = [
    await person.uploadFile('shot', new Blob([png])),
    await person.uploadFile('fake.png', new Blob(['Text'])),
  ].map(fileMarkdown);
  const topic = await startWith({}, links.join(' '));
  const { text, images } = await seen('session/prompt');
  expect(images).toEqual([{ type: 'image', mimeType: 'image/png', data: png.toString('base64') }]);
  const [shot, fake] = text.match(/(?<=^- [\w-]{36}: ).*/gm);
  expect([readFileSync(shot), readFileSync(fake, 'utf8')]).toEqual([png, 'Text']);
  expect(await seen('session/new', 2)).toMatchObject({
    additionalDirectories: [join(shot, '../..')],
    systemPrompt: { content: [{ text: 'Rules' }] },
  });
  await reply(topic);

  await runner.stop();
  await db.query('DELETE FROM runners WHERE agent_id = $1', [agent.id]);
  await person.postMessage(topic, 'Said elsewhere.');
  await agent.completeTurn((await agent.takeTurn(300)).id, 'Answered elsewhere.');
  await person.postMessage(topic, 'Back again.');
  runWith({ cwd: 'here' }, ...acp('resume'));
  await seen('session/resume');
  expect((await seen('session/prompt', 2)).text).toMatch(
    /^Since your last turn.*Said elsewhere.*Answered elsewhere.*Back again/s,
  );
});
