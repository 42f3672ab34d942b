import { afterEach, expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import type { Issue } from '../../src/stand-ins/linear/stand-in.js';
import { recordOwner } from '../../src/subscriptions/ownership.js';
import { quietDeployment } from '../support/forge-scenes.js';
import { linearWatch } from '../support/linear-watch.js';
import { nextTurn, texts } from '../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { linear, admin, db } = doorsill;
const { deliver, command } = linearWatch(doorsill);
const boss = await doorsill.addAgent('boss');
const byLabel = await doorsill.addAgent('by-label', { role: 'manager' });
for (const handle of ['by-project', 'by-team']) await doorsill.addAgent(handle, { role: 'manager' });
const peer = await doorsill.addAgent('helper', { role: 'peer', parent: 'by-team' });
const project = linear.createProject('Search');
for (const name of ['Bug', 'Docs']) linear.createLabel(name);

afterEach(async () => {
  linear.heal();
  for (const { id } of await admin.listRoutes()) await admin.removeRoute(id);
});

const rules = async () => (await admin.listRoutes()).map(({ kind, name, to }) => `${kind} ${name} ${to}`);

async function delegate(issue: Issue) {
  await deliver(linear.delegate(issue, { promptContext: 'Fix it.' }));
  return admin.explainRoute(issue.identifier);
}

test('an issue goes to its owner, or by label, then project, then team, or to the supervisor', async () => {
  await admin.setRoute({ kind: 'team', name: 'eng', to: 'by-team' });
  await admin.setRoute({ kind: 'project', name: project.id, to: 'by-project' });
  await admin.setRoute({ kind: 'label', name: 'bug', to: 'by-label' });
  expect(await rules()).toEqual(['label Bug by-label', 'project Search by-project', 'team ENG by-team']);

  const everything = { labels: ['Docs', 'Bug'], projectId: project.id };
  const [labelled, owned] = [linear.createIssue(everything), linear.createIssue(everything)];
  await recordOwner(db, { provider: 'linear', artifactId: owned.id }, peer.id);
  for (const [issue, agent, reason] of [
    [owned, 'by-team', 'helper is recorded as its owner.'],
    [labelled, 'by-label', 'The rule for the label "Bug" names by-label.'],
    [
      linear.createIssue({ projectId: project.id }),
      'by-project',
      'The rule for the project "Search" names by-project.',
    ],
    [linear.createIssue({ title: 'Bug' }), 'by-team', 'The rule for the team "ENG" names by-team.'],
    [
      linear.createIssue({ teamKey: 'OPS' }),
      'boss',
      'It has no owner and no rule names a Manager, so the supervisor takes it.',
    ],
  ] as const) {
    expect(await admin.explainRoute(issue.url)).toMatchObject({ placed: false, agent, reason });
    expect(await delegate(issue)).toMatchObject({ placed: true, agent, reason });
  }
  expect((await nextTurn(byLabel)).topic.name).toBe(labelled.identifier);
  await boss.completeTurn((await nextTurn(boss)).id);
});

test('of two labels the older rule wins, and a rule that is replaced keeps its place', async () => {
  await admin.setRoute({ kind: 'label', name: 'Docs', to: 'by-team' });
  await admin.setRoute({ kind: 'label', name: 'Bug', to: 'by-label' });
  await admin.setRoute({ kind: 'label', name: 'docs', to: 'by-project' });
  expect(await rules()).toEqual(['label Docs by-project', 'label Bug by-label']);
  expect((await delegate(linear.createIssue({ labels: ['Bug', 'Docs'] }))).agent).toBe('by-project');
});

test('a placed issue stays put through a new rule and a move, and a hand-off is added to its reason', async () => {
  await admin.setRoute({ kind: 'team', name: 'ENG', to: 'by-team' });
  const issue = linear.createIssue({ labels: ['Bug'] });
  const { topicId } = await delegate(issue);
  await admin.setRoute({ kind: 'label', name: 'Bug', to: 'by-label' });
  linear.updateIssue(issue, { teamKey: 'OPS' });
  expect(await admin.explainRoute(issue.identifier)).toMatchObject({ placed: true, agent: 'by-team', topicId });
  expect(await delegate(issue)).toMatchObject({ agent: 'by-team', topicId });
  await admin.handOff(topicId!, 'by-project');
  expect((await admin.explainRoute(issue.id)).reason).toMatch(/names by-team\. An admin handed it to by-project\.$/);
});

test('if Linear cannot be read in time, the supervisor gets the issue and is told why', async () => {
  await admin.setRoute({ kind: 'team', name: 'ENG', to: 'by-team' });
  linear.fail({ kind: 'hang', operation: 'issue' });
  const { agent, reason } = await delegate(linear.createIssue());
  expect([agent, reason]).toEqual(['boss', expect.stringContaining('could not be read in time')]);
  expect(texts(await nextTurn(boss))).toEqual(['Fix it.', expect.stringContaining('no routing rule was tried')]);
});

test('a rule that cannot work is refused with the cause, and so is anyone but an admin', async () => {
  const twins = [linear.createProject('Twin'), linear.createProject('Twin')];
  for (const [kind, name, to, cause] of [
    ['label', 'Nonesuch', 'by-label', 'no label named "Nonesuch"'],
    ['team', 'NONE', 'by-label', 'no team with the key "NONE"'],
    ['project', 'Twin', 'by-label', twins[1]!.id],
    ['label', 'Bug', 'helper', 'helper is a peer'],
    ['label', 'Bug', 'nobody', 'nobody'],
  ] as const) {
    await expect(admin.setRoute({ kind, name, to })).rejects.toThrow(cause);
  }
  const user = new DoorsillClient(doorsill.url, (await admin.addUser({ handle: 'grace' })).token);
  for (const caller of [user, byLabel]) {
    await expect(caller.setRoute({ kind: 'label', name: 'Bug', to: 'by-label' })).rejects.toMatchObject({
      status: 403,
    });
  }
  await expect(user.explainRoute('ENG-999')).rejects.toThrow('Linear shows the app no issue ENG-999.');
  expect(await rules()).toEqual([]);
});

test('doorsill route adds, lists, explains and removes', async () => {
  const { identifier } = linear.createIssue({ labels: ['Bug'] });
  expect(await command('route', 'add', 'by-label', '--label', 'bug')).toEqual({
    code: 0,
    output: 'New issues with the label "Bug" go to by-label.',
  });
  expect(
    await Promise.all([command('route', 'list'), command('route', 'why', identifier), command('route', 'remove')]),
  ).toEqual([
    { code: 0, output: expect.stringMatching(/^BY +NAME +TO +REPOSITORIES +PROFILE\nlabel +Bug +by-label +- +-$/) },
    {
      code: 0,
      output: expect.stringContaining(
        `${identifier} would go to by-label. The rule for the label "Bug" names by-label.\nNo rule names a repository`,
      ),
    },
    { code: 1, output: expect.stringContaining('Give one of --label, --project, --team and --repository.') },
  ]);
  expect((await command('route', 'remove', '--label', 'BUG')).code).toBe(0);
  expect(await rules()).toEqual([]);
});

test('the command line says when a rule replaces another, and where the rules of a removed agent go', async () => {
  await doorsill.addAgent('leaving');
  await doorsill.admin.setRoute({ kind: 'label', name: 'Bug', to: 'by-label' });
  expect((await command('route', 'add', 'leaving', '--label', 'bug')).output).toContain(
    'This replaces the rule for the label "Bug", by which issues go to by-label.',
  );
  expect((await command('agent', 'remove', 'leaving')).output).toContain(
    'The rule for the label "Bug" now names boss.',
  );
  await doorsill.admin.removeRoute((await doorsill.admin.listRoutes())[0]!.id);
});
