import pg from 'pg';
import { afterAll, describe, expect, inject, test } from 'vitest';
import { addHistory } from '../../bench/age/history.js';
import { send } from '../../bench/age/probe.js';
import { mustGrow, probes, routesWithNoProbe, totalLongTopic } from '../../bench/age/probes.js';
import { ageSettings, setScene } from '../../bench/age/scene.js';
import { routes } from '../../src/api/routes/index.js';
import { pruneBatch } from '../../src/operations/prune.js';
import { openDatabase } from '../../src/platform/postgres/database.js';
import { lists } from '../../src/platform/shared/lists.js';
import { readHistory } from '../../src/turns/history.js';
import { githubSubjects } from '../support/forge-subjects.js';
import { refusal } from '../support/people.js';
import { startReceiver } from '../support/receiver.js';
import { countingRows, type RowsRead, rowsReadBy } from '../support/rows-read.js';
import { idleDeployment } from '../support/use-deployment.js';

const doorsill = await idleDeployment({ ...ageSettings, ...countingRows });
const { db } = doorsill;
// Tables this small are quickest read whole. At these costs Postgres reads the fewest rows that its indexes allow.
const costs = [
  'enable_seqscan = off',
  'random_page_cost = 0',
  'seq_page_cost = 0',
  'cpu_tuple_cost = 1',
  'cpu_index_tuple_cost = 1',
  'jit = off',
  'max_parallel_workers_per_gather = 0',
];
const database = new URL(doorsill.settings.DATABASE_URL!).pathname.slice(1);
for (const cost of costs) await db.query(`ALTER DATABASE ${database} SET ${cost}`);
await (await doorsill.start()).logged('Sweep ended');
const receiver = await startReceiver();
afterAll(() => receiver.close());
const scene = await setScene(doorsill, receiver.url);
const { person, lead, longTopicId } = scene;

const leaver = scene.owners.at(-1)!;
const addTopics = (from: number, to: number) =>
  addHistory({ ...scene, owners: [lead, scene.busy, leaver] }, { from, to, topicsPerDay: 12, exchanges: 1 });
await addTopics(1, 600);

test('every route and tool has a probe, so that none escapes the next test or the benchmark', () => {
  expect(routesWithNoProbe()).toEqual([]);
});

test('with three times the past, no route, tool or sweep reads more rows, except those that must', async () => {
  async function readByEach(): Promise<Record<string, RowsRead>> {
    const read: Record<string, RowsRead> = {};
    for (const [name, prepare] of Object.entries(probes)) {
      const probe = await prepare(scene);
      read[name] = await rowsReadBy(doorsill, () => send(scene, name, probe));
    }
    return read;
  }
  const young = await readByEach();
  await addTopics(601, 1800);
  const old = await readByEach();

  const large = await db.query('SELECT json_object_agg(relname, true) AS tables FROM pg_class WHERE reltuples > 300');
  const past = large.rows[0].tables;
  // The past has grown by 1,200 topics, and by 400 for each agent. Work in the background reads far less than that,
  // except after a sweep, which wakes all that is open. A sweep is no one agent's, so its scans would read all 1,200.
  const allowance = (name: string) => (name === 'POST /reconcile' ? 900 : 300);
  const grown = Object.entries(old).flatMap(([name, read]) =>
    Object.keys(read)
      .filter((table) => table in past && !(table === 'turn_usage' && totalLongTopic.includes(name)))
      .filter((table) => read[table]! - young[name]![table]! > allowance(name))
      .map((table) => ({ name, table, rows: `${young[name]![table]} to ${read[table]}` })),
  );
  expect(grown.filter(({ name }) => !mustGrow.includes(name)).map((one) => Object.values(one).join(' '))).toEqual([]);
  expect(grown.map(({ name }) => name)).toContain('GET /subscriptions');
});

test("Doorsill's connections have JIT off, which took most of a search's time", async () => {
  const pool = openDatabase(inject('services').postgresUrl, () => {});
  expect((await pool.query('SHOW jit').finally(() => pool.end())).rows).toEqual([{ jit: 'off' }]);
});

describe('paging', () => {
  test('every route that answers with a list is paged, but for reports of a bounded size', () => {
    const listing = routes.filter(({ on, answer }) => {
      const { shape = {} } = (answer ?? {}) as { shape?: Record<string, { type: string }> };
      return on.startsWith('GET') && Object.values(shape).some(({ type }) => type === 'array');
    });
    const others = listing.map(({ on }) => on.replace('GET ', '')).filter((path) => !(path in lists));
    const pagedTheirOwnWay = ['/deliveries', '/insights/topics', '/trouble', '/turns/:id/log'];
    const aboutOneThing = ['/asks/:id', '/deliveries/:id', '/epics/:issue', '/routes/why', '/topics/:id'];
    const reports = ['/insights', '/topics/:id/context', '/turns/:id/history'];
    expect(new Set(others)).toEqual(new Set([...pagedTheirOwnWay, ...aboutOneThing, ...reports]));
  });

  test.each(Object.keys(lists))('the pages of %s are the same items as one long page', async (path) => {
    const client = path === '/subscriptions' ? lead : person;
    const query = { id: longTopicId, ...(path === '/messages' && { search: 'export' }) };
    const whole = await client.list(path, { ...query, limit: 5 });
    const first = await client.list(path, { ...query, limit: 2 });
    const rest = first.nextPage ? (await client.list(path, { ...query, limit: 3, page: first.nextPage })).items : [];
    const joined = lists[path].readsBackwards ? [...rest, ...first.items] : [...first.items, ...rest];
    const names = (items) => items.map((one) => one.id ?? one.key ?? one.name ?? one.position ?? one.ref);
    expect(names(joined)).toEqual(names(whole.items));
  });

  test('a caller that asks for no page still gets all of its subscriptions, as the client does by pages', async () => {
    const answer = await fetch(`${doorsill.url}/api/v1/subscriptions`, {
      headers: { Authorization: `Bearer ${lead.token}` },
    });
    const { rowCount } = await db.query('SELECT FROM agent_forge_subscriptions WHERE agent_id = $1', [lead.id]);
    const subscriptions = await lead.listSubscriptions();
    expect(rowCount).toBeGreaterThan(lists['/subscriptions'].most);
    expect(subscriptions).toHaveLength(rowCount!);
    expect(await answer.json()).toEqual({ subscriptions, nextPage: null });
  });

  test('a topic that comes to the top between two pages makes no other repeat', async () => {
    const query = { search: 'login', limit: 3 };
    const { items } = await person.list('/topics', { ...query, limit: 7 });
    const { nextPage } = await person.list('/topics', query);
    await person.postMessage(items[6]!.id, 'Back again.');
    expect((await person.list('/topics', { ...query, page: nextPage! })).items).toEqual(items.slice(3, 6));
  });

  test("a page that is damaged, or another list's, is refused", async () => {
    const { nextPage } = await person.list('/topics', { limit: 1 });
    for (const page of ['x', nextPage!])
      await expect(person.list('/epics', { page })).rejects.toMatchObject(
        refusal(400, /^page: This is not a nextPage/),
      );
  });

  test('a command says when there is more, and lists it all with --all', async () => {
    const epicList = async (...flags: string[]) => {
      const program = doorsill.run(['epic', 'list', '--json', ...flags], { DOORSILL_URL: doorsill.url });
      await program.exited;
      return [JSON.parse(program.stdout).length, program.stderr];
    };
    expect(await epicList()).toEqual([100, 'There are more than these 100. Use --limit or --all.\n']);
    expect(await epicList('--all')).toEqual([(await person.listEpics({ limit: 500 })).length, '']);
  });
});

test('a search finds old and new topics alike, under the title that each has now', async () => {
  const found = async (search: string) => (await person.list('/topics', { search })).items.map(({ id }) => id);
  const { rows } = await db.query(`SELECT topic_id FROM issues WHERE title ~ '^Invoice.*leaks$'`);
  expect(new Set(await found('leak invoice'))).toEqual(new Set(rows.map((row) => row.topic_id)));

  await db.query(`UPDATE issues SET title = 'Dirigibles' WHERE topic_id = $1`, [rows[0].topic_id]);
  expect(await found('rigib')).toEqual([rows[0].topic_id]);
  expect(await found('leak invoice')).not.toContain(rows[0].topic_id);

  const topicId = await scene.newTopic();
  const pull = githubSubjects(doorsill.github).newPull({ title: 'Gliders' });
  const { id } = await scene.busy.useTool<{ id: string }>('subscribe', { repo: pull.url }, topicId);
  expect(await found('glider')).toEqual([topicId]);
  await db.query(
    `UPDATE forge_artifact_cursors SET snapshot = jsonb_set(snapshot, '{fields,title}', '"Kites"') WHERE repo = $1`,
    [pull.repo],
  );
  expect(await found('kite')).toEqual([topicId]);
  await scene.busy.unsubscribe(id);
  expect(await found('kite')).toEqual([]);
});

test("a long topic's history has its first and its latest messages, and counts the rest", async () => {
  const { rows } = await db.query(
    `SELECT text FROM messages JOIN accounts ON accounts.id = author_id WHERE topic_id = $1 AND handle <> 'doorsill' ORDER BY position`,
    [longTopicId],
  );
  const { messages, omitted } = await readHistory(db, longTopicId, scene.busy.id);
  expect(messages).toHaveLength(501);
  expect(messages.at(0)!.text).toBe(rows[0].text);
  expect(messages.at(-1)!.text).toBe(rows.at(-1).text);
  expect(omitted).toBe(rows.length - 501);
});

test('pruning a day reads about what it deletes, and not what it keeps', async () => {
  // At Postgres's usual costs, which favour reading a whole table.
  const usual = [
    'enable_seqscan=on',
    'random_page_cost=4',
    'seq_page_cost=1',
    'cpu_tuple_cost=0.01',
    'cpu_index_tuple_cost=0.005',
  ];
  const options = usual.map((cost) => `-c ${cost}`).join(' ');
  const pool = new pg.Pool({ connectionString: doorsill.settings.DATABASE_URL, options, max: 1 });
  let deleted = 0;
  const read = await rowsReadBy(doorsill, async () => {
    for (let rows; (rows = await pruneBatch(pool, new Date(Date.now() - 149 * 86_400_000), 2000));) deleted += rows;
    await pool.query('SELECT pg_stat_force_next_flush()');
  }).finally(() => pool.end());
  expect(deleted).toBeGreaterThan(100);
  expect(Object.entries(read).filter(([, rows]) => rows > 1000)).toEqual([]);
});

test("a removed agent's past goes to its parent in short transactions, so that deliveries run in between", async () => {
  const held = `SELECT 'topic' AS kind, topics.id::text, topics.xmin::text FROM topics JOIN channels ON channels.id = channel_id WHERE agent_id = $1
    UNION ALL SELECT 'subscription', id::text, xmin::text FROM agent_forge_subscriptions WHERE agent_id = $1
    UNION ALL SELECT 'pull', cursor_id::text, xmin::text FROM topic_pull_requests WHERE agent_id = $1
    UNION ALL SELECT 'branch', branch, xmin::text FROM registered_branches WHERE agent_id = $1`;
  const heldBy = async ({ id }: { id: string }) =>
    new Map((await db.query(held, [id])).rows.map((row) => [`${row.kind} ${row.id}`, `${row.kind} ${row.xmin}`]));
  const [namesake] = await leaver.listTopics({ channelId: leaver.homeChannelId });
  await person.startTopic(lead.handle, namesake!.name, 'The same name.');
  const before = await heldBy(leaver);

  await person.removeAgent(leaver.handle);

  const after = await heldBy(lead);
  const transactions = [...before.keys()].map((key) => after.get(key));
  expect(transactions.length).toBeGreaterThan(1000);
  expect(transactions).not.toContain(undefined);
  expect(
    Math.max(...[...new Set(transactions)].map((one) => transactions.filter((other) => other === one).length)),
  ).toBeLessThanOrEqual(50);
  expect((await lead.getTopic(namesake!.id)).name).toBe(`${namesake!.name} (2)`);
});
