import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client, type Connection } from '@temporalio/client';
import { msToTs } from '@temporalio/common';
import { expect, test } from 'vitest';
import { pidOf } from '../../src/local/process-identity.js';
import { provideTemporal } from '../../src/local/temporal-program.js';
import { readTemporalSettings } from '../../src/local/temporal-settings.js';
import { startLocalTemporal } from '../../src/local/temporal.js';
import { serverIdentity, startWorkflow, withTemporal, workflowStatus } from './probes.js';
import { running, scratch } from './scratch.js';

const KEYWORD = 2;
const SCHEDULE_ACTIVITY = 1;

test('temporal-dev.yaml configures the server, and TEMPORAL_ variables do not', async () => {
  const options = scratch();
  const env = { ...options.env, TEMPORAL_ENV: 'other', TEMPORAL_ADDRESS: '127.0.0.1:1' };
  const { address, uiUrl } = await running(startLocalTemporal({ ...options, env }));
  expect(existsSync(join(options.dataDir, 'temporal/temporal.db-wal'))).toBe(true);
  expect(await (await fetch(`${uiUrl}/api/v1/settings`)).json()).toMatchObject({ ActivityCommandsDisabled: false });

  await withTemporal(address, async ({ workflowService }) => {
    const [namespace, taskQueue] = ['default', { name: 'queue' }];
    const { eagerWorkflowTask } = await workflowService.startWorkflowExecution({
      namespace,
      taskQueue,
      workflowId: 'eager',
      workflowType: { name: 'waiting' },
      requestId: 'eager',
      requestEagerExecution: true,
    });
    expect(eagerWorkflowTask?.taskToken).toBeTruthy();
    const activity = { activityId: 'stuck', activityType: { name: 'stuck' }, startToCloseTimeout: msToTs('1m') };
    await workflowService.respondWorkflowTaskCompleted({
      namespace,
      taskToken: eagerWorkflowTask?.taskToken,
      commands: [{ commandType: SCHEDULE_ACTIVITY, scheduleActivityTaskCommandAttributes: { ...activity, taskQueue } }],
    });
  });
  const temporal = await provideTemporal(options);
  for (const action of ['pause', 'unpause', 'reset']) {
    const args = ['activity', action, '--address', address, '--workflow-id', 'eager', '--activity-id', 'stuck'];
    await expect(promisify(execFile)(temporal, args, { env: { HOME: options.root } })).resolves.toBeDefined();
  }
});

test('a namespace and a search attribute can be used as soon as they are registered', async () => {
  const { address } = await running(startLocalTemporal(scratch()));
  await withTemporal(address, async ({ connection }) => {
    const namespace = 'registered';
    const { workflowService, operatorService } = connection as Connection;
    await workflowService.registerNamespace({ namespace, workflowExecutionRetentionPeriod: msToTs('1d') });
    await operatorService.addSearchAttributes({ namespace, searchAttributes: { Issue: KEYWORD } });
    const { workflow } = new Client({ connection, namespace });
    const searchAttributes = { Issue: ['ENG-1'] };
    await workflow.start('waiting', { workflowId: 'found', taskQueue: 'nobody', searchAttributes });
    await expect.poll(async () => (await workflow.count('Issue = "ENG-1"')).count).toBe(1);
  });
});

test('a killed Temporal comes back at the same address with its workflows', async () => {
  const options = scratch();
  const { address } = await running(startLocalTemporal(options));
  await startWorkflow(address, 'kept');
  process.kill(pidOf(serverIdentity(options.dataDir, 'Temporal')), 'SIGKILL');
  await expect.poll(() => options.reported.at(-1)).toBe('Temporal is running again.');
  expect(await workflowStatus(address, 'kept')).toBe('RUNNING');
});

test("a party's place in line is saved well within Temporal's minute, so that a crash lets few tasks pass its backlog", async () => {
  const options = scratch();
  const { address } = await running(startLocalTemporal(options));
  const fairnessKey = 'a-team';
  // No API shows it. In the file it is the key as a message's first field, before its count; a task has it second.
  const saved = `\x0a${String.fromCharCode(fairnessKey.length)}${fairnessKey}\x10`;
  await withTemporal(address, async ({ workflow }) => {
    // Temporal saves it only along with a task.
    async function isSavedWithAnotherTask() {
      await workflow.start('waiting', { workflowId: randomUUID(), taskQueue: 'nobody', priority: { fairnessKey } });
      return (await readFile(join(options.dataDir, 'temporal/temporal.db-wal'))).includes(saved);
    }
    await expect.poll(isSavedWithAnotherTask, { timeout: 50_000 }).toBe(true);
  });
});

test('a first start that was cut short before the schema was written does not spoil the next', async () => {
  const options = scratch();
  await mkdir(join(options.dataDir, 'temporal'), { recursive: true });
  await writeFile(join(options.dataDir, 'temporal/temporal.db'), '');
  await expect(startLocalTemporal(options)).rejects.toThrow(/Temporal did not start[^]*no such table/);
  await writeFile(join(options.dataDir, 'temporal.never-served'), '');
  const { address } = await running(startLocalTemporal(options));
  await expect(startWorkflow(address, 'first')).resolves.toBeUndefined();
});

test('each dynamic-config entry becomes a flag, and a bad setting is named', async () => {
  const file = join(scratch().root, 'temporal-dev.yaml');
  await writeFile(file, 'env: { default: { port: "1", ui-port: 2 }, dynamic-config: { a.b: 1s, c: 3 } }');
  expect(await readTemporalSettings(file)).toEqual({
    ports: { grpc: 1, ui: 2 },
    args: ['--env-file', file, '--dynamic-config-value=a.b="1s"', '--dynamic-config-value=c=3'],
  });
  await writeFile(file, 'env: { default: { port: high, ui-port: 2 } }');
  await expect(readTemporalSettings(file)).rejects.toThrow(/temporal-dev\.yaml[^]*env\.default\.port/);
});
