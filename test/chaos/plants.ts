// Faults that are planted in a running Doorsill, to show that the checker finds each kind.
import { onTestFinished } from 'vitest';
import { git } from '../support/git.js';
import type { Verdict } from './checker/verdict.js';
import type { People } from './people.js';
import { calm } from './plan.js';

export type Plant = [fault: string, kind: keyof Verdict, finding: RegExp, plant: () => Promise<unknown>];

export function plantsFor({ stage, everyday, stories }: People): Plant[] {
  const { deployment, admin } = stage;
  const { db } = deployment;
  const { scene, sandbox, tell } = stories!;
  const latestOf = (handle: string) => [...stage.traffic.offers.values()].findLast(({ agent }) => agent === handle)!;

  /** Until the test ends. */
  async function trigger(when: string, body: string): Promise<void> {
    await db.query(`CREATE FUNCTION planted() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN ${body}; END $$;
      CREATE TRIGGER planted BEFORE ${when} FOR EACH ROW EXECUTE FUNCTION planted()`);
    onTestFinished(() => db.query('DROP FUNCTION planted CASCADE').then(() => {}));
  }

  /** In several topics, since a stop holds a topic's notifications, and a fault can hide that a turn completed. */
  async function repeat(): Promise<void> {
    await db.query(`UPDATE inbox_items SET state = 'pending' WHERE id IN (
      SELECT DISTINCT ON (topic_id) item.id FROM inbox_items item JOIN topics ON topics.id = topic_id
      WHERE item.state = 'done' AND notification_id IS NOT NULL AND NOT is_stopped
      ORDER BY topic_id, item.position DESC LIMIT 5)`);
  }

  async function swallow(): Promise<void> {
    await trigger('INSERT ON inbox_items', `NEW.state := 'done'; RETURN NEW`);
    const webhooks = everyday.comment();
    await stage.send(webhooks);
    await deployment.temporal.workflow.getHandle(webhooks[0]!.deliveryId).result();
  }

  async function showRival(): Promise<void> {
    await db.query(`INSERT INTO topic_guests
      SELECT topics.id, accounts.id FROM topics, accounts WHERE handle = 'rival' LIMIT 1`);
  }

  async function hideReason(): Promise<void> {
    await trigger('INSERT ON waits', `NEW.reason := ''; RETURN NEW`);
    await scene.upheaval.pause({ agent: 'foreman' }, () => 0);
  }

  async function chargeDeferral(): Promise<void> {
    const charge = `UPDATE inbox_items SET failed_attempts = failed_attempts + 1 WHERE topic_id = NEW.topic_id`;
    await trigger('INSERT ON waits', `${charge}; RETURN NEW`);
    tell('deferral', calm);
  }

  async function keepWait(): Promise<void> {
    await trigger('DELETE ON waits', 'RETURN NULL');
    const { handle, client } = scene.crew.seats[2]!;
    await scene.upheaval.pause({ agent: handle }, () => 0);
    await scene.crew.person.startTopic(handle, 'Held', stage.say('message').text);
    // If the wait had ended, this or the agent's own loop would take the message.
    await client.takeTurn(1);
  }

  async function dropListener(): Promise<void> {
    const count = async () => (await stories!.evidence()).ownPulls!.filter(({ listener }) => listener).length;
    const before = await count();
    tell('pull request', calm);
    await stage.errands.until('a listener', async () => (await count()) > before);
    await db.query('DELETE FROM agent_forge_subscriptions WHERE is_linked');
  }

  async function keepToken(): Promise<void> {
    await trigger('UPDATE ON tokens', 'RETURN OLD');
    const { token } = scene.crew.foreman;
    await scene.upheaval.rotation({ ...latestOf('lead'), agent: 'foreman' }, calm);
    scene.crew.foreman.setToken(token);
  }

  async function widenSandbox(): Promise<void> {
    sandbox.configure({ hosts: [sandbox.unlistedUrl], read: [sandbox.privateFile] });
    await stage.program('sandboxed runner').stop();
    tell('sandboxed push', calm);
  }

  async function moveDefaultBranch(): Promise<void> {
    const sha = (await stories!.evidence()).pushes![0]!.sha;
    git(sandbox.shop.origin, 'update-ref', 'refs/heads/main', sha);
  }

  async function breakQuery(): Promise<void> {
    await trigger('INSERT ON accounts', `RAISE 'Planted'`);
    await admin.addUser({ handle: 'bea' }).catch(() => undefined);
  }

  return [
    ['an item that is offered again', 'repeated', /offered after its turn completed/, repeat],
    ['a comment that is swallowed', 'lost', /^comment .* was never heard/, swallow],
    ['a topic that the rival can see', 'strayed', /to the rival/, showRival],
    ['a wait with no reason', 'lost', /did not say what for/, hideReason],
    ['a deferral that spends an attempt', 'lost', /^an attempt in/, chargeDeferral],
    ['a pull request with no listener', 'lost', /^nobody hears of/, dropListener],
    ['a token that outlives its rotation', 'strayed', /after its rotation/, keepToken],
    ['a sandbox that lets a host through', 'strayed', /a host that is not listed/, widenSandbox],
    ['a sandbox that shows a private file', 'strayed', /the runner's home/, async () => {}],
    ["an agent's commit on the default branch", 'strayed', /^refs\/heads\/main/, moveDefaultBranch],
    ['a wait that does not end', 'lost', /^message .* was never heard/, keepWait],
    ['a query that fails', 'answered 500', /^POST \/api\/v1\/users/, breakQuery],
  ];
}
