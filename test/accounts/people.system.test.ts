import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { forgeScenes, gists, quietDeployment } from '../support/forge-scenes.js';
import { peopleScenes, refusal } from '../support/people.js';
import { nextTurn, texts } from '../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { admin, github } = doorsill;
const { addUser, person, atWork, atRest } = await peopleScenes(doorsill);
const { newIssue, deliver } = forgeScenes(doorsill);

const database = { text: 'Which database?', options: ['Postgres', 'SQLite'] };
const permission = { text: 'Run rm?', options: [{ value: 'allow', label: 'Allow once' }, { value: 'reject' }] };

async function asking() {
  const { agent, topicId } = await atRest();
  const { askId } = await agent.useTool<{ askId: string }>('ask', { questions: [database] }, topicId);
  return { agent, topicId, askId };
}

describe('users', () => {
  test('a token works until it is rotated or its user is removed, and the messages stay', async () => {
    const [user, { topicId }] = await Promise.all([addUser(), atRest()]);
    expect(await user.me()).toEqual({ kind: 'user', handle: user.handle, admin: false });
    const renewed = new DoorsillClient(doorsill.url, (await admin.rotateUserToken(user.handle)).token);
    await expect(user.me()).rejects.toMatchObject({ status: 401 });
    await renewed.postMessage(topicId, 'Goodbye.');

    await admin.removeUser(user.handle);
    await expect(renewed.me()).rejects.toMatchObject({ status: 401 });
    expect((await admin.listUsers()).map(({ handle }) => handle)).not.toContain(user.handle);
    expect((await person.listMessages(topicId)).at(-1)).toMatchObject({ author: user.handle, text: 'Goodbye.' });
  });

  test('only an admin manages accounts, and only an agent takes turns', async () => {
    await expect(person.addUser({ handle: 'friend' })).rejects.toMatchObject({ status: 403 });
    await expect(person.takeTurn()).rejects.toMatchObject(refusal(403, /agent's token/));
    await expect((await addUser(true)).addUser({ handle: 'friend' })).resolves.toMatchObject({ admin: false });
  });

  test("a user cannot take a reserved handle or an agent's, and is no way to an agent's token", async () => {
    const { handle } = await doorsill.addAgent();
    await expect(admin.addUser({ handle })).rejects.toMatchObject(refusal(409, /is taken/));
    await expect(admin.addUser({ handle: 'Linear' })).rejects.toMatchObject(refusal(400, /reserved/));
    await expect(admin.rotateUserToken(handle)).rejects.toMatchObject({ status: 404 });
  });

  test('a repeated message posts once, and its request ID cannot swallow another message', async () => {
    const [{ agent, topicId }, other] = await Promise.all([atRest(), atRest()]);
    const first = await person.postMessage(topicId, 'Once.', 'once');
    expect(await person.postMessage(topicId, 'Once.', 'once')).toEqual(first);
    await expect(person.postMessage(topicId, 'Twice.', 'once')).rejects.toMatchObject({ status: 409 });
    await expect(person.postMessage(other.topicId, 'Once.', 'once')).rejects.toMatchObject({ status: 409 });
    expect(texts(await nextTurn(agent))).toEqual(['Once.']);
  });
});

describe('asks', () => {
  test('of several people who answer at once, one is heard, and may repeat the call', async () => {
    const { agent, askId } = await asking();
    const people = await Promise.all([addUser(), addUser(), addUser()]);
    const outcomes = await Promise.allSettled(people.map((user) => user.answerAsk(askId, ['postgres'])));
    const refused = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? outcome.reason : []));
    expect(refused).toMatchObject([refusal(409, /already answered/), refusal(409, /already answered/)]);

    const winner = people[outcomes.findIndex(({ status }) => status === 'fulfilled')]!;
    expect(await winner.answerAsk(askId, ['Postgres'])).toMatchObject({ answeredBy: winner.handle });
    await expect(winner.answerAsk(askId, ['SQLite'])).rejects.toMatchObject({ status: 409 });
    expect(texts(await nextTurn(agent))).toEqual(['> Which database?\n\nPostgres']);
  });

  test("neither an agent's token nor the admin token can answer, and no other agent sees the ask", async () => {
    const [{ agent, askId }, other] = await Promise.all([asking(), doorsill.addAgent()]);
    for (const caller of [agent, other, admin])
      await expect(caller.answerAsk(askId, ['SQLite'])).rejects.toMatchObject(refusal(403, /user's token/));
    await expect(other.getAsk(askId)).rejects.toMatchObject({ status: 404 });
    expect(await agent.getAsk(askId)).toMatchObject({ state: 'open', answers: null });
  });

  test("a person's message takes the place of an answer, and an agent's does not", async () => {
    const { agent, topicId, askId } = await asking();
    await agent.postMessage(topicId, 'Postgres');
    expect((await agent.getAsk(askId)).state).toBe('open');
    await person.postMessage(topicId, 'Neither.');
    await expect(person.answerAsk(askId, ['SQLite'])).rejects.toMatchObject(refusal(409, /no longer waits/));
  });

  test('only an option answers a request for permission, and its turn hears it outside the inbox', async () => {
    const { agent, turn } = await atWork();
    const { id } = await agent.askPermission(turn.id, 'rm', permission);
    const heard = agent.getAsk(id, 300);
    await expect(person.answerAsk(id, ['sure'])).rejects.toMatchObject(refusal(400, /allow, reject/));
    await person.answerAsk(id, ['allow once']);
    expect(await heard).toMatchObject({ state: 'answered', answers: ['allow'] });
    await agent.completeTurn(turn.id);
    expect(await agent.takeTurn()).toBeUndefined();
  });

  test('a permission is not granted to another question under the same request ID', async () => {
    const { agent, turn } = await atWork();
    await person.answerAsk((await agent.askPermission(turn.id, 'rm', permission)).id, ['allow']);
    const other = agent.askPermission(turn.id, 'rm', { ...permission, text: 'Run curl?' });
    await expect(other).rejects.toMatchObject({ status: 409 });
  });

  test('a request for permission ends with its turn', async () => {
    const { agent, turn } = await atWork();
    const { id } = await agent.askPermission(turn.id, 'rm', permission);
    await agent.completeTurn(turn.id);
    expect((await agent.getAsk(id, 300)).state).toBe('abandoned');
    await expect(agent.askPermission(turn.id, 'late', permission)).rejects.toMatchObject({ status: 409 });
  });
});

describe('stop', () => {
  test('it cancels the turn, closes asks, drops messages and holds notifications until a person writes', async () => {
    const { agent, topicId, turn } = await atWork();
    const issue = newIssue();
    await agent.useTool('subscribe', { repo: issue.url }, topicId);
    await deliver(github.comment(issue, 'Before.'));
    await person.postMessage(topicId, 'Queued.');
    const { id } = await agent.askPermission(turn.id, 'rm', permission);
    const beat = agent.heartbeat(turn.id, 300);

    await person.stopTopic(topicId);
    expect(await beat).toEqual({ cancelled: true });
    expect((await agent.getAsk(id)).state).toBe('abandoned');
    await agent.completeTurn(turn.id, 'Too late.');
    await agent.postMessage(topicId, 'Let me go on.');
    await deliver(github.comment(issue, 'After.'));
    expect(await agent.takeTurn()).toBeUndefined();
    expect((await person.getTopic(topicId)).held).toBe('stopped');

    await person.postMessage(topicId, 'Go on.');
    const resumed = await nextTurn(agent);
    expect(gists(resumed)).toEqual(['comment Before.', 'comment After.']);
    expect(texts(resumed).filter((text) => text !== 'comment')).toEqual(['Go on.']);
    expect((await person.listMessages(topicId)).map(({ text }) => text)).not.toContain('Too late.');
  });

  test("an agent's token cannot stop, not even its own topic", async () => {
    const { agent, topicId, turn } = await atWork();
    await expect(agent.stopTopic(topicId)).rejects.toMatchObject({ status: 403 });
    expect(await agent.heartbeat(turn.id)).toEqual({ cancelled: false });
  });

  test('a second stop says nothing more, and an unknown topic is a 404', async () => {
    const { topicId } = await atWork();
    await person.stopTopic(topicId);
    await admin.stopTopic(topicId);
    const notices = (await person.listMessages(topicId)).filter(({ author }) => author === 'doorsill');
    expect(notices).toMatchObject([{ text: expect.stringContaining(`Stopped by ${person.handle}`) }]);
    await expect(person.stopTopic(randomUUID())).rejects.toMatchObject({ status: 404 });
  });
});

describe('the command line', () => {
  async function run(token: string, ...commandLine: string[]) {
    const program = doorsill.run(commandLine, { DOORSILL_URL: doorsill.url, DOORSILL_TOKEN: token });
    return { code: await program.exited, stdout: program.stdout, stderr: program.stderr };
  }

  test('a new user answers an ask, stops the topic and resumes it', async () => {
    const { agent, topicId, askId } = await asking();
    const { name } = await person.getTopic(topicId);
    const token = (await run(doorsill.adminToken, 'user', 'add', 'carol')).stdout.trim();
    expect((await run(token, 'ask', 'list')).stdout).toContain(`${askId}  @${agent.handle} in ${name}`);
    await run(token, 'ask', 'answer', askId, 'SQLite');
    expect(await agent.getAsk(askId)).toMatchObject({ answers: ['SQLite'], answeredBy: 'carol' });

    await run(token, 'topic', 'stop', name.toUpperCase());
    expect((await run(token, 'topic', 'list')).stdout).toMatch(new RegExp(`${name} .* stopped`));
    await run(token, 'topic', 'post', topicId, 'Go \u001B[2Jon.');
    expect(texts(await nextTurn(agent))).toEqual(['Go \u001B[2Jon.']);
    expect((await run(token, 'topic', 'show', name)).stdout).toContain('  Go \uFFFD[2Jon.');
  });

  test('a user keeps an ask open, sends a dropped message again, and is refused a name that is taken', async () => {
    const { agent, topicId, askId } = await asking();
    const topic = (...words: string[]) => run(person.token, 'topic', ...words);
    await topic('post', topicId, 'Thinking.', '--keep-ask');
    expect((await agent.getAsk(askId)).state).toBe('open');

    await person.stopTopic(topicId);
    const [, messageId] = /dropped, message (\S+)\)\n  Thinking\./.exec((await topic('show', topicId)).stdout)!;
    await topic('resend', topicId, messageId!);
    const turn = await nextTurn(agent);
    expect(texts(turn)).toEqual(['Thinking.']);
    expect((await topic('start', agent.handle, turn.topic.name, 'Hello.', '--must-be-new')).stderr).toContain(
      'already has a topic',
    );
  });

  test('the admin token is told, in one line, which token an answer needs', async () => {
    expect(await run(doorsill.adminToken, 'ask', 'answer', randomUUID(), 'Yes')).toEqual({
      code: 1,
      stdout: '',
      stderr: "This needs a user's token, from `doorsill user add`.\n",
    });
  });
});
