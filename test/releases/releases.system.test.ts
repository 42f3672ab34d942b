import { readdirSync } from 'node:fs';
import { Worker } from '@temporalio/worker';
import { describe, expect, test } from 'vitest';
import { packageFile } from '../../src/platform/package-file.js';
import * as workflows from '../../src/workflows/index.js';
import { breakingChanges } from './breaking-changes.js';
import { currentInterface, type Interface } from './interface.js';
import { readJson, releaseFile, releases } from './recorded.js';

async function replayFailures(histories: { workflowId: string; history: object }[]): Promise<string[]> {
  const failures = [];
  const workflowBundle = { codePath: packageFile('dist/workflow-bundle.js') };
  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle }, histories))
    if (error) failures.push(`${workflowId}: ${error.name}`);
  return failures;
}

const historiesOf = (release: string) =>
  readdirSync(releaseFile(release, 'histories')).map((file) => ({
    workflowId: file,
    history: readJson(release, 'histories', file),
  }));

describe.each(releases)('release %s', (release) => {
  test('its workflows replay', async () => {
    expect(await replayFailures(historiesOf(release))).toEqual([]);
  });

  test('its routes, tools, settings, flags and exports still work', () => {
    expect(breakingChanges(readJson(release, 'interface.json'), currentInterface())).toEqual([]);
  });
});

test('every type of workflow has a recorded history, unless it is newer than the last release', () => {
  const unreleased = [
    'blockers',
    'epic',
    'issueChange',
    'fileTransfer',
    'job',
    'mergeability',
    'notice',
    'notices',
    'outage',
    'recovery',
    'lateNews',
    'replay',
    'issueDelegation',
    'ownSessionDelivery',
    'threadDelivery',
    'waits',
  ];
  const recorded = releases.flatMap(historiesOf).map(({ workflowId }) => workflowId.split('-')[0]);
  expect(Object.keys(workflows).filter((type) => !recorded.includes(type))).toEqual(unreleased);
});

test('a history that the code would not make fails to replay', async () => {
  const { history } = historiesOf(releases[0]!).find(({ workflowId }) => workflowId.startsWith('reconcile-completed'))!;
  const changed = JSON.parse(JSON.stringify(history).replaceAll('"sweepBatch"', '"somethingElse"'));
  expect(await replayFailures([{ workflowId: 'changed', history: changed }])).toEqual([
    'changed: DeterminismViolationError',
  ]);
});

test.each([
  ['"/turns/{id}/fail"', '"/turns/{id}/failure"', 'POST /turns/{id}/fail is gone'],
  ['"homeChannelId"', '"home"', 'POST /agents 201.homeChannelId is gone'],
  ['"required":["handle"]', '"required":["handle","role"]', 'POST /agents.role is now required'],
  [
    '"cancelled":{"type":"boolean"}',
    '"cancelled":{"type":"string"}',
    'POST /turns/{id}/heartbeat 200.cancelled has another type',
  ],
  ['"maximum":300', '"maximum":30', 'POST /turns.waitSeconds has another maximum'],
  ['"request_changes"', '"reject"', 'create_review.verdict takes fewer values'],
  ['"checkId"', '"id"', 'read_check_log.id is new and required'],
  ['"default":7420', '"default":80', 'settings.DOORSILL_PORT has another default'],
  ['doorsill demo --once', 'doorsill demo --exit', 'doorsill demo --once is gone'],
])('changing %s to %s is a breaking change', (from, to, complaint) => {
  const current = JSON.stringify(currentInterface());
  const changed: Interface = JSON.parse(current.replaceAll(from, to));
  expect(breakingChanges(JSON.parse(current), changed)).toContain(complaint);
});
