import { log } from '@clack/prompts';
import { pino } from 'pino';
import { addAgent } from '../accounts/add-agent.js';
import { findSupervisor } from '../accounts/agents.js';
import { newHandle } from '../api/schemas.js';
import { findLocalAddresses } from '../local/access.js';
import { lockDataDir } from '../local/data-dir.js';
import { startLocalPostgres } from '../local/postgres.js';
import { ask } from '../operations/setup/interview.js';
import type { SavedSettings } from '../operations/setup/saved-settings.js';
import { connectDatabase } from '../platform/postgres/connect.js';
import type { Database } from '../platform/postgres/database.js';
import type { Config } from '../platform/settings/config.js';
import { Teardown } from '../platform/teardown.js';

/** Straight into the database, since no server need be running yet. */
export async function setUpFirstAgent(given: string | undefined, settings: SavedSettings): Promise<void> {
  const teardown = new Teardown((error) => log.warn(String(error)));
  try {
    const db = await openDatabaseOf(settings.config, teardown);
    const supervisor = await findSupervisor(db);
    if (supervisor)
      return log.success(`@${supervisor.handle} is the supervisor. \`doorsill agent add\` adds more agents.`);

    const handle = await ask(
      { message: 'A name for the first agent', flag: '--agent', given, suggestion: 'lead' },
      (text) => {
        const parsed = newHandle.safeParse(text);
        if (!parsed.success) throw new Error(parsed.error.issues[0]?.message);
        return parsed.data;
      },
    );
    const { token } = await addAgent(db, { handle, role: 'manager' });
    await settings.save({ DOORSILL_AGENT_TOKEN: token });
    log.success(`Added @${handle}, who gets each delegation that no rule sends elsewhere.`);
  } finally {
    await teardown.run();
  }
}

async function openDatabaseOf(config: Config, teardown: Teardown): Promise<Database> {
  const databaseUrl = config.databaseUrl ?? (await localDatabaseUrl(config, teardown));
  return connectDatabase({ ...config, databaseUrl }, pino({ enabled: false }), teardown);
}

async function localDatabaseUrl({ dataDir, cacheDir, environment }: Config, teardown: Teardown): Promise<string> {
  try {
    const lock = await lockDataDir(dataDir);
    teardown.add(() => lock.release());
  } catch (error) {
    const running = (await findLocalAddresses(dataDir))?.databaseUrl;
    if (running) return running;
    throw error;
  }
  const postgres = await startLocalPostgres({
    dataDir,
    cacheDir,
    env: environment,
    report: (line) => log.message(line),
  });
  teardown.add(() => postgres.stop());
  return postgres.url;
}
