import type { Finding } from '../operations/doctor/finding.js';
import { processEnvironment } from '../platform/settings/config.js';
import { examineAll } from '../wiring/doctor.js';
import { examineRunnerFile } from './doctor-runner.js';
import { forTerminal, type OutputFlags, print } from './print.js';

const marks = { ok: '✓', warning: '!', failure: '✗' };
const nameWidth = 30;

export async function doctor({ json, config }: OutputFlags & { config?: string }): Promise<void> {
  const findings: Finding[] = [];
  for (const part of [examineAll(processEnvironment()), examineRunnerFile(config)]) {
    for await (const finding of part) {
      findings.push(finding);
      if (!json) console.log(forTerminal(describe(finding)));
    }
  }
  const count = (wanted: Finding['status']): number => findings.filter(({ status }) => status === wanted).length;
  print(findings, { json }, `\n${count('ok')} passed, ${count('warning')} to look at, ${count('failure')} failed.`);
  if (count('failure') > 0) process.exitCode = 1;
}

function describe(finding: Finding): string {
  const text = finding.status === 'ok' ? finding.detail : `${finding.detail}\n→ ${finding.fix}`;
  return `${marks[finding.status]} ${finding.check.padEnd(nameWidth)} ${text.replaceAll('\n', `\n${' '.repeat(nameWidth + 3)}`)}`;
}
