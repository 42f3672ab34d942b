import { createRequire } from 'node:module';
import { join } from 'node:path';
import { condaInstallation } from './conda.js';
import { findPrograms, homebrewPrefixes, pathDirectories } from './find-programs.js';
import { install, type Installation } from './install.js';
import type { LocalOptions } from './local-service.js';
import { createProgramCache, programCache } from './program-cache.js';

const PACKAGE = 'temporalio-cli';

/** The path of the `temporal` program, installed first if there is none. */
export async function provideTemporal(options: LocalOptions): Promise<string> {
  const { env, cacheDir } = options;
  const path = join(programCache(cacheDir), PACKAGE);
  const places = [...homebrewPrefixes(env), path].map((prefix) => join(prefix, 'bin'));
  const [found] = await findPrograms('temporal', [...pathDirectories(env), ...places]);
  if (found) return found;

  await createProgramCache(cacheDir);
  await install(options, {
    ...((await condaInstallation(env, PACKAGE)) ?? sdkDownload),
    path,
    program: 'bin/temporal',
    advice:
      'Check the network and start again, put the Temporal CLI on PATH (https://docs.temporal.io/cli), ' +
      'or set TEMPORAL_ADDRESS.',
  });
  return join(path, 'bin/temporal');
}

/**
 * The SDK downloads the program only on its way to running it, so this starts a throwaway server and keeps the file.
 * It gets a process of its own, because it would otherwise set up the SDK's one runtime before the worker does.
 */
const DOWNLOAD_SCRIPT = `
  const [testingPackage, bin] = process.argv.slice(1);
  const fs = require('node:fs');
  fs.mkdirSync(bin, { recursive: true });
  require(testingPackage).TestWorkflowEnvironment
    .createLocal({ server: { executable: { type: 'cached-download', downloadDir: bin }, startupTimeout: '1m' } })
    .then((environment) => environment.teardown())
    .then(() => fs.renameSync(bin + '/' + fs.readdirSync(bin)[0], bin + '/temporal'))
    .catch((error) => {
      console.error(error.message);
      process.exit(1);
    });
`;

const sdkDownload: Pick<Installation, 'description' | 'command'> = {
  description: "the Temporal CLI through its SDK's download",
  command(prefix) {
    const testingPackage = createRequire(import.meta.url).resolve('@temporalio/testing');
    return [process.execPath, '--eval', DOWNLOAD_SCRIPT, testingPackage, join(prefix, 'bin')];
  },
};
