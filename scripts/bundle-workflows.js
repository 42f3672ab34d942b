// A worker given a ready bundle starts three times as fast, in about half the memory.
import { writeFile } from 'node:fs/promises';
import { DefaultLogger, bundleWorkflowCode } from '@temporalio/worker';
import { packageFile } from '../dist/package-file.js';

const { code } = await bundleWorkflowCode({
  workflowsPath: packageFile('dist/workflows/index.js'),
  logger: new DefaultLogger('WARN'),
});
await writeFile(packageFile('dist/workflow-bundle.js'), code);
