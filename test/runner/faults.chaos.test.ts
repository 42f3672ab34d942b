import { describe, expect, onTestFinished, test } from 'vitest';
import { faultyLink } from '../support/faulty-link.js';
import { isRunning, runnerScene, script, untouched } from '../support/runner-scenes.js';
import { longLease } from '../support/turn-scenes.js';
import { idleDeployment } from '../support/use-deployment.js';

const doorsill = await idleDeployment(longLease);
await doorsill.start();
const longWay = doorsill.url;
const work = script(['waitFor', 'go'], ['say', 'Finished.']);
const workWithChild = script(['child'], ['waitFor', 'go'], ['say', 'Finished.']);

describe('in mid-turn', () => {
  test("a stop ends the agent and its children, spares another topic's, and a message takes the topic up again", async () => {
    const { run, acp, start, seen, reply, replies, open, person } = await runnerScene(doorsill);
    run(acp('resume'));
    const stopped = await start(workWithChild);
    const [child, agent] = [await seen('child'), await seen('waiting')];
    const other = await start(work);
    await seen('waiting', 2);

    await person.stopTopic(stopped);
    await person.postMessage(stopped, script(['say', 'Something else.']));
    const next = await seen('session/prompt', 3);
    expect([agent.pid, child.pid].filter(isRunning)).toEqual([]);
    expect(await seen('session/cancel')).toMatchObject({ pid: agent.pid });
    expect(next.text).toContain('Your last turn was cut short');
    await expect.poll(() => replies(stopped)).toEqual(['Something else.']);

    open('go');
    expect(await reply(other)).toBe('Finished.');
  });

  test('killing the agent loses nothing', async () => {
    const { run, acp, start, seen, reply, ended, open } = await runnerScene(doorsill);
    run(acp('load'));
    const topic = await start(work);
    process.kill((await seen('waiting')).pid, 'SIGKILL');
    expect(await ended(topic)).toMatchObject({ state: 'failed', error: 'The agent was ended by SIGKILL.' });

    open('go');
    expect(await reply(topic)).toBe('Finished.');
    expect((await seen('session/prompt', 2)).text).toContain('This is a redelivery');
  });

  test('SIGTERM ends the agent and gives the turn back at no cost, to come again as a redelivery', async () => {
    const { run, acp, start, seen, reply, open, inbox } = await runnerScene(doorsill);
    const runner = run(acp('load'));
    const topic = await start(work);
    const { pid } = await seen('waiting');
    expect(await runner.stop('SIGTERM')).toBe(0);
    expect(isRunning(pid)).toBe(false);
    expect(await inbox()).toEqual(untouched);

    open('go');
    run(acp('load'));
    expect(await reply(topic)).toBe('Finished.');
    expect((await seen('session/prompt', 2)).text).toContain('This is a redelivery');
  });

  test('a reply that is ready while the server is down arrives after its restart, and so does new work', async () => {
    const server = await doorsill.start('serve');
    onTestFinished(() => void (doorsill.url = longWay));
    const { run, acp, start, seen, reply, turns, open } = await runnerScene(doorsill);
    const runner = run(acp());
    const topic = await start(work);
    await seen('waiting');

    await server.stop('SIGKILL');
    await expect.poll(() => runner.output).toContain('Cannot reach Doorsill');
    open('go');
    await doorsill.start('serve', { DOORSILL_PORT: new URL(doorsill.url).port });

    expect(await reply(topic)).toBe('Finished.');
    expect(await turns(topic)).toMatchObject([{ state: 'completed' }]);
    expect(await reply(await start('More.'))).toBe('Done.');
  });
});

describe('with a short lease', () => {
  let shortWay: string | undefined;
  async function shortLeaseScene() {
    if (!shortWay) await doorsill.start('serve', { DOORSILL_LEASE_SECONDS: '3' });
    doorsill.url = shortWay ??= doorsill.url;
    return runnerScene(doorsill);
  }

  test('killing the runner ends its agent and children, and the next runner finishes the work', async () => {
    const { run, acp, start, seen, reply, replies, open } = await shortLeaseScene();
    const runner = run(acp('resume'));
    const topic = await start(workWithChild);
    const pids = [(await seen('child')).pid, (await seen('waiting')).pid];
    await runner.stop('SIGKILL');
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);

    open('go');
    run(acp('resume'));
    await reply(topic);
    expect(await replies(topic)).toEqual(['Finished.']);
    expect((await seen('session/prompt', 2)).text).toMatch(/This is a redelivery.*This is attempt 2/s);
  });

  test('a lease that cannot be renewed ends the agent, and the turn is taken again, at no cost, when the server is back', async () => {
    const { run, acp, start, seen, reply, open, turns } = await shortLeaseScene();
    const link = await faultyLink(new URL(doorsill.url).host);
    onTestFinished(() => link.close());
    const runner = run([...acp(), '--concurrency', '1'], { DOORSILL_URL: `http://${link.address}` });
    const topic = await start(work);
    const { pid } = await seen('waiting');

    link.stall();
    expect(await runner.logged('Turn withdrawn')).toMatchObject({ cause: 'The lease could not be renewed in time.' });
    expect(isRunning(pid)).toBe(false);
    await expect.poll(() => turns(topic)).toMatchObject([{ state: 'expired' }]);

    link.cut();
    link.restore();
    open('go');
    expect(await reply(topic)).toBe('Finished.');
    const { rows } = await doorsill.db.query('SELECT failed_attempts FROM inbox_items WHERE topic_id = $1', [topic]);
    expect(rows).toEqual([{ failed_attempts: 0 }]);
  });
});
