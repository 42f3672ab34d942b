import { connectDatabase } from '../platform/postgres/connect.js';
import { withSettings } from './lifetime.js';

export function migrate(): Promise<void> {
  return withSettings({}, async ({ config, log, teardown }) => {
    await connectDatabase(config, log, teardown);
    log.info('The database is up to date');
  });
}
