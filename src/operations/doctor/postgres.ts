import { packageFile } from '../../platform/package-file.js';
import { checkPostgresStores } from '../../platform/postgres/check-storage.js';
import { openDatabase, ping } from '../../platform/postgres/database.js';
import { pendingMigrations } from '../../platform/postgres/migrate.js';
import type { Config } from '../../platform/settings/config.js';
import { codeProvider, trackerProvider } from '../../providers/provider.js';
import { examine, failure, type Finding, ok } from './finding.js';
import { examineLastWebhook } from './last-webhook.js';
import { examineNotices } from './notices.js';
import { examineWork } from './work.js';

/** Postgres, and then all that its rows can tell. */
export async function* examinePostgres(config: Config, url: string | undefined): AsyncGenerator<Finding> {
  if (!url) {
    yield {
      check: 'Postgres',
      ...failure('None is running from the data directory.', 'Run `doorsill start`, or set DATABASE_URL.'),
    };
    return;
  }
  const db = openDatabase(url, () => undefined);
  try {
    const fix = config.databaseUrl ? 'Start it, or correct DATABASE_URL.' : 'Run `doorsill start`.';
    const reached = await examine('Postgres', fix, () => ping(db).then(() => ok('It answers.')));
    yield reached;
    if (reached.status !== 'ok') return;

    yield examine('Postgres storage', 'Give it room, or point DATABASE_URL at the primary.', () =>
      checkPostgresStores(db).then(() => ok('It can write.')),
    );
    const migrated = await examine('Migrations', 'Run the release that this database belongs to.', async () => {
      const { length } = await pendingMigrations(db, packageFile('migrations'));
      return length === 0
        ? ok('Up to date.')
        : failure(`${length} have not been applied.`, 'Run `doorsill migrate`, or restart Doorsill.');
    });
    yield migrated;
    if (migrated.status !== 'ok') return;

    for (const provider of [trackerProvider, codeProvider] as const)
      if (config[provider].enabled) yield examineLastWebhook(db, provider, config);
    yield examineNotices(db, config.publicUrl);
    yield* examineWork(db, config);
  } finally {
    await db.end();
  }
}
