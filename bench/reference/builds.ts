// Copies of today's build, each with one decision undone.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageFile } from '../../src/platform/package-file.js';

type Edit = [file: string, from: RegExp, to: string];

export const withOrdinaryActivities = (): string =>
  editedBuild([
    ['workflows/activities.js', /= proxyLocalActivities\(/g, '= proxyActivities('],
    ['ingress/start-delivery.js', /requestEagerStart: true/g, 'requestEagerStart: false'],
  ]);

/** Returns the path of the copy's command. */
function editedBuild(edits: Edit[]): string {
  const root = mkdtempSync(join(tmpdir(), 'doorsill-reference-'));
  process.once('exit', () => rmSync(root, { recursive: true }));
  for (const part of ['dist', 'migrations', 'scripts', 'package.json'])
    cpSync(packageFile(part), join(root, part), { recursive: true });
  symlinkSync(packageFile('node_modules'), join(root, 'node_modules'));
  for (const [file, from, to] of edits) {
    const path = join(root, 'dist', file);
    const text = readFileSync(path, 'utf8');
    if (text.search(from) < 0) throw new Error(`${file} no longer has ${from}. Bring the reference build up to date.`);
    writeFileSync(path, text.replace(from, to));
  }
  execFileSync(process.execPath, [join(root, 'scripts/bundle-workflows.js')]);
  return join(root, 'dist/cli/main.js');
}
