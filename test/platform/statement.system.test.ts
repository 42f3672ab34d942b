import { afterAll, expect, inject, test, vi } from 'vitest';
import { openDatabase } from '../../src/platform/postgres/database.js';
import { allRows, anyRow, firstRow, known, run, together, write } from '../../src/platform/postgres/statement.js';
import { createScratchDatabase } from '../support/scratch-database.js';

const db = openDatabase(await createScratchDatabase(inject('services').postgresUrl), () => {});
afterAll(() => db.end());
await db.query('CREATE TABLE notes (shelf text, number integer UNIQUE)');

const add = (shelf: string, number: number) => write('INSERT INTO notes VALUES ($1, $2)', [shelf, number]);
const notesOn = (shelf: string) => allRows('SELECT number FROM notes WHERE shelf = $1 ORDER BY number DESC', [shelf]);

test('statements that go together take one query, and give what each gives alone', async () => {
  await together(db, { one: add('a', 1), two: add('a', 2) });
  const statements = {
    notes: notesOn('a'),
    none: notesOn('empty'),
    text: firstRow('SELECT $1::text AS said, $2::text[] AS list', ["It's $1, and $$2.", ['"', '\\']]),
    missing: firstRow('SELECT 1 WHERE false'),
    tenth: firstRow(`SELECT ${Array.from({ length: 10 }, (_, index) => `$${index + 1}::int AS n${index}`).join()}`, [
      ...Array(10).keys(),
    ]),
    some: anyRow('SELECT FROM notes WHERE number > $1', [1]),
    given: known(7),
  };
  const alone: Record<string, unknown> = {};
  for (const [name, statement] of Object.entries(statements)) alone[name] = await run<unknown>(db, statement);
  expect(alone).toMatchObject({ notes: [{ number: 2 }, { number: 1 }], some: true, tenth: { n9: 9 } });

  using query = vi.spyOn(db, 'query');
  expect(await together(db, statements)).toEqual(alone);
  expect(await together(db, { given: known(7) })).toEqual({ given: 7 });
  expect(query).toHaveBeenCalledOnce();
});

test('none sees what another writes, and if one fails, none is written', async () => {
  expect((await together(db, { added: add('b', 3), notes: notesOn('b') })).notes).toEqual([]);
  await expect(together(db, { added: add('b', 4), repeated: add('b', 3) })).rejects.toThrow('duplicate key');
  expect(await run(db, notesOn('b'))).toEqual([{ number: 3 }]);
});
