// A worker given a ready bundle starts three times as fast, in about half the memory.
// It takes only a bundle of its own SDK's version, so package.json names that exactly.
import { writeFile } from 'node:fs/promises';
import { DefaultLogger, bundleWorkflowCode } from '@temporalio/worker';
import { packageFile } from '../dist/platform/package-file.js';

const workflowsPath = packageFile('dist/workflows/index.js');
const { code } = await bundleWorkflowCode({
  workflowsPath,
  // Otherwise each run loads all the modules again. So they must keep no state outside their functions.
  preloadModules: [workflowsPath],
  logger: new DefaultLogger('WARN'),
  // Stack traces need the map's lines, and each workflow thread would keep copies of its sources.
  webpackConfigHook: (config) => ({ ...config, devtool: 'inline-nosources-cheap-source-map' }),
});
await writeFile(packageFile('dist/workflow-bundle.js'), code);
