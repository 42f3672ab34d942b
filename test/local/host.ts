// Uses src/local as `doorsill start` does, in a process that a test can interrupt or kill.
import { once } from 'node:events';
import { lockDataDir } from '../../src/local/data-dir.js';

const [dataDir = '', cacheDir = '', mode] = process.argv.slice(2);
const options = { dataDir, cacheDir, env: process.env, report: () => {} };
// Listening keeps this process alive for as long as the test's is.
process.on('disconnect', () => process.exit());

if (mode === 'install') {
  const { provideTemporal } = await import('../../src/local/temporal-program.js');
  process.send?.(await provideTemporal(options));
} else if (mode === 'lock') {
  await lockDataDir(dataDir);
  process.send?.('locked');
} else {
  const { startLocalPostgres } = await import('../../src/local/postgres.js');
  const { startLocalTemporal } = await import('../../src/local/temporal.js');
  const lock = await lockDataDir(dataDir);
  const [postgres, temporal] = await Promise.all([startLocalPostgres(options), startLocalTemporal(options)]);
  const interrupted = once(process, 'SIGINT');
  process.send?.({ url: postgres.url, address: temporal.address });
  await interrupted;
  const drained = once(process, 'message');
  process.send?.('draining');
  await drained;
  await Promise.all([postgres.stop(), temporal.stop()]);
  await lock.release();
  process.exit();
}
