import { expect, test } from 'vitest';
import { judgePriorities } from '../../src/operations/doctor/priorities.js';

test.each([
  ['1.28.4', 'warning'],
  ['1.30.6', 'warning'],
  ['1.31.0', 'ok'],
  ['1.32.0-159.4', 'ok'],
  ['2.0.0', 'ok'],
  ['', 'ok'],
])('Temporal "%s" gets the verdict %s, and the setting for fairness is named', (version, status) => {
  const verdict = judgePriorities(version);
  expect(verdict.status).toBe(status);
  expect(JSON.stringify(verdict)).toContain('matching.enableFairness');
});
