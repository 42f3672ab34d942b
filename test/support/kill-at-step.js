// Preloaded into a worker. It logs each step, such as `before turn.readTurn #1`, and dies at the one that
// the file at KILL_AT_FILE names.
import { readFileSync, writeFileSync, writeSync } from 'node:fs';
import { Worker } from '@temporalio/worker';

const killAtFile = process.env.KILL_AT_FILE;
const calls = new Map();

function reach(step) {
  writeSync(process.stdout.fd, `${JSON.stringify({ msg: 'Step', step })}\n`);
  if (readFileSync(killAtFile, 'utf8') !== step) return;
  writeFileSync(killAtFile, '');
  process.kill(process.pid, 'SIGKILL');
}

const killer = ({ info: { workflowType, workflowExecution, activityType } }) => ({
  inbound: {
    async execute(input, next) {
      if (workflowType === 'reconcile' && process.env.HOLD_SWEEPS) throw new Error('Sweeps are held back.');
      const key = `${workflowExecution.workflowId} ${activityType}`;
      calls.set(key, (calls.get(key) ?? 0) + 1);
      const activity = `${workflowType}.${activityType} #${calls.get(key)}`;
      reach(`before ${activity}`);
      const result = await next(input);
      reach(`after ${activity}`);
      return result;
    },
  },
});

const create = Reflect.get(Worker, 'create');
Worker.create = function ({ interceptors, ...options }) {
  return create.call(this, {
    ...options,
    interceptors: { ...interceptors, activity: [killer, ...interceptors.activity] },
  });
};
