import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { givenSettings } from '../../src/platform/settings/config.js';
import { readEnvFile, updateEnvFile } from '../../src/platform/settings/env-file.js';
import { scratchFolder } from '../support/scratch-folder.js';

const key = '-----BEGIN KEY-----\nAAAA\nBBBB\n-----END KEY-----';
const settings = { DOORSILL_PORT: '7000', GITHUB_APP_PRIVATE_KEY: key };
const clean = `DOORSILL_PORT=7000\nGITHUB_APP_PRIVATE_KEY="${key}"\n`;

function fileWith(content: string | Buffer): string {
  const path = join(scratchFolder(), '.env');
  writeFileSync(path, content, { mode: 0o644 });
  return path;
}

const forms = {
  'as it is': clean,
  'with CRLF': clean.replaceAll('\n', '\r\n'),
  'with a byte-order mark': `\uFEFF${clean}`,
  'with export': clean.replace(/^(?=[DG])/gm, 'export '),
  'in single quotes': clean.replaceAll('"', "'").replace('7000', "'7000'"),
  'with spaces and comments': `# Ours\n\n${clean.replace('=7000', ' = 7000 # not the usual')}`,
  'with the key on one line': `DOORSILL_PORT=7000\nGITHUB_APP_PRIVATE_KEY=${JSON.stringify(key)}`,
};

test.each(Object.entries(forms))('a settings file %s gives the same settings', (_form, content) => {
  expect(readEnvFile(fileWith(content))).toEqual(settings);
});

test.each<[string, string | Buffer, RegExp]>([
  ['a missing equals sign', '\nDOORSILL_PORT 7000', /line 2: write DOORSILL_PORT=VALUE/],
  ['curly quotes', 'DOORSILL_PORT=“7000”', /line 1: put the value of DOORSILL_PORT in a pair of plain quotes/],
  ['an unclosed quote', 'DOORSILL_PORT="7000', /line 1: put the value of DOORSILL_PORT in a pair/],
  [
    'a key with no quotes',
    `GITHUB_APP_PRIVATE_KEY=${key}`,
    /line 1: put the value of GITHUB_APP_PRIVATE_KEY in a pair/,
  ],
  ['a secret cut short by a #', 'GITHUB_WEBHOOK_SECRET=abc#def', /put the value of GITHUB_WEBHOOK_SECRET in a pair/],
  ['a name in lower case', 'doorsill_port=7000', /write DOORSILL_PORT=VALUE/],
  ["another shell's syntax", 'set DOORSILL_PORT=7000', /write DOORSILL_PORT=VALUE/],
  ['a variable', 'DOORSILL_DATA_DIR=$HOME/data', /variables are not expanded/],
  ['a path from ~', 'DOORSILL_DATA_DIR=~/data', /Give DOORSILL_DATA_DIR the full path/],
  ['UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le'), /as UTF-8 text/],
])('a settings file with %s is refused, with the cause', (_fault, content, message) => {
  expect(() => readEnvFile(fileWith(content))).toThrow(message);
});

test('a variable comes before the file, and a file that is named has to exist', () => {
  const path = fileWith(clean);
  expect(givenSettings({ DOORSILL_ENV_FILE: path, DOORSILL_PORT: '1' })).toMatchObject({
    ...settings,
    DOORSILL_PORT: '1',
  });
  expect(() => givenSettings({ DOORSILL_ENV_FILE: `${path}.missing` })).toThrow(/Cannot read the settings/);
});

test.each(Object.entries(forms))(
  'saving into a file %s keeps the rest, and closes it to others',
  async (_form, content) => {
    const path = fileWith(`${content}\n# Keep me`);
    await updateEnvFile(path, { GITHUB_APP_PRIVATE_KEY: 'new\nkey $HOME #', DOORSILL_HOST: '::' });
    expect(readEnvFile(path)).toEqual({ ...settings, GITHUB_APP_PRIVATE_KEY: 'new\nkey $HOME #', DOORSILL_HOST: '::' });
    expect(readFileSync(path, 'utf8')).toMatch(/^(?!.*BBBB).*# Keep me/s);
    expect(statSync(path).mode & 0o777).toBe(0o600);
  },
);

test('a non-breaking space in a value is refused with its line, and a joined emoji is not', () => {
  const path = join(scratchFolder(), '.env');
  writeFileSync(path, '\nLINEAR_TRIGGER_LABEL=needs\u00a0agent');
  expect(() => readEnvFile(path)).toThrow(/line 2: .*LINEAR_TRIGGER_LABEL has a special space \(U\+00A0\)/);
  writeFileSync(path, 'LINEAR_TRIGGER_LABEL=👩\u200d💻 agent');
  expect(readEnvFile(path).LINEAR_TRIGGER_LABEL).toBe('👩\u200d💻 agent');
});
