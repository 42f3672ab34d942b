// Usage: npm run bench [-- NAME...]
import { cpus, totalmem } from 'node:os';
import { startServices } from '../test/support/services.js';
import { isMet, tableHead, tableRow } from './figure.js';
import { age } from './measure/age.js';
import { apart } from './measure/apart.js';
import { burst } from './measure/burst.js';
import { cost } from './measure/cost.js';
import { epic } from './measure/epic.js';
import { files } from './measure/files.js';
import { gateway } from './measure/gateway.js';
import { worktrees } from './measure/git.js';
import { help } from './measure/help.js';
import { latency } from './measure/latency.js';
import { merge } from './measure/merge.js';
import { neighbours } from './measure/neighbours.js';
import { outage } from './measure/outage.js';
import { recovery } from './measure/recovery.js';
import { runner } from './measure/runner.js';
import { sandbox } from './measure/sandbox.js';
import { scale } from './measure/scale.js';
import { soak } from './measure/soak.js';
import { sweep } from './measure/sweep.js';
import { throughput } from './measure/throughput.js';
import { unwatched } from './measure/unwatched.js';
import { waiting } from './measure/waiting.js';
import { web } from './measure/web.js';
import { type Benchmark, Rig } from './rig.js';

const benchmarks: Record<string, Benchmark> = {
  latency,
  apart,
  runner,
  worktrees,
  gateway,
  sandbox,
  files,
  sweep,
  merge,
  epic,
  throughput,
  unwatched,
  burst,
  neighbours,
  recovery,
  outage,
  cost,
  help,
  scale,
  age,
  waiting,
  web,
  soak,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(benchmarks, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(benchmarks).join(', ')}.`);
  process.exit(2);
}

// Exiting, unlike dying, stops the servers.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}\n`,
);
console.log(tableHead);
for (const name of asked.length > 0 ? asked : Object.keys(benchmarks)) {
  // Servers of its own, so that no benchmark pays for the timers that another left.
  const services = await startServices();
  const rig = new Rig(services);
  try {
    const figures = await benchmarks[name]!(rig);
    for (const figure of figures) console.log(tableRow(figure));
    if (!figures.every(isMet)) process.exitCode = 1;
  } finally {
    await rig.close();
    await services.stop();
  }
}
