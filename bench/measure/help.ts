import { execFileSync } from 'node:child_process';
import { packageFile } from '../../src/platform/package-file.js';
import { median } from '../figure.js';
import type { Benchmark } from '../rig.js';
import { interleave } from '../rounds.js';

const timeOf = (nodeArguments: string[]) => async (): Promise<number> => {
  const began = performance.now();
  execFileSync(process.execPath, nodeArguments, { env: {} });
  return performance.now() - began;
};

export const help: Benchmark = async () => {
  const times = await interleave(
    { warmUp: 3, rounds: 30 },
    { help: timeOf([packageFile('dist/cli/main.js'), '--help']), node: timeOf(['-e', '']) },
  );
  const reference = { name: '`node -e ""`', value: median(times.node) };
  return [{ name: '`doorsill --help`', value: median(times.help), unit: 'ms', reference, goal: { atMost: 3 } }];
};
