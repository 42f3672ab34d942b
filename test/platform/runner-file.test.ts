import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { runSettings } from '../../src/cli/run-settings.js';
import { parseRunnerFile, readRunnerFile } from '../../src/platform/settings/runner-file.js';
import { runnerFileJsonSchema } from '../../src/platform/settings/runner-schema.js';
import { agentEnvironment } from '../../src/runner/agent-environment.js';
import { scratchFolder } from '../support/scratch-folder.js';

const sample = `acp: claude # A comment may have a\u00a0special space.
allow: [read, search, edit]
instructions: team.md
env: [ANTHROPIC_API_KEY]
time-limit: 2h
repos:
  acme/shop: { path: ~/src/shop, copy: [.env], setup: npm ci }
  acme/*: { setup: ./scripts/setup, teardown: ./scripts/teardown }
  other/tool:
profiles:
  deep: { model: opus, effort: high, instructions: deep.md }
`;
const config = { dataDir: '/data', githubUrl: 'https://github.com' };
const git = async (path) => `git@github.com:acme${path}.git`;
const settings = (flags) => runSettings(flags, parseRunnerFile(sample, 'f'), config, git);

test('a file is read as Windows saves it too, with its paths from its own folder', () => {
  const path = join(scratchFolder(), 'doorsill.yaml');
  writeFileSync(path, `\uFEFF${sample.replaceAll('\n', '\r\n')}`);
  expect(readRunnerFile(path)).toMatchObject({
    acp: 'claude',
    instructions: join(path, '../team.md'),
    repos: { 'acme/shop': { path: join(homedir(), 'src/shop'), setup: 'npm ci' }, 'other/tool': {} },
    profiles: { deep: { instructions: join(path, '../deep.md') } },
  });
});

test.each([
  [
    'repos:\n  acme/shop:\n    setpu: x',
    /line 3: repos\.acme\/shop\.setpu: .*no such key.*path, url, copy, setup, teardown/,
  ],
  ['acp: x\nallow:\n  - read\n  - write', /line 4: allow\.1: Give all, or some of read/],
  ['allow: read, edit', /line 1: allow: Give a list, such as \[read/],
  ['acp: x\nexec: y', /line 2: exec: Give acp or exec/],
  ['model: 4.10', /line 1: model: .*Put it in quotes/],
  ['acp: “claude”', /line 1: acp: Use plain quotes/],
  ['\nacp: my\u00a0agent', /line 2: .*special space \(U\+00A0\)/],
  ['acp: claude\u200b', /line 1: .*invisible character \(U\+200B\)/],
  ['exec: |\n  #\u00a0x', /line 2: .*special space/],
  ['acp: a\nacp: b', /line 2: .*Keep one of them/],
  ['repos:\n\tacme/shop: {}', /line 2: .*Indent with spaces/],
  ['repos:\n  shop: {}', /line 2: repos\.shop: Give owner\/name/],
  ['repos:\n  a/b: {}\n  A/B: {}', /line 3: .*twice/],
  ['repos:\n  a/*: { path: x }', /line 2: repos\.a\/\*\.path: One clone is one repository/],
  ['repos:\n  a/b: { copy: [.env] }', /copy: It copies from your clone/],
  ['repos:\n  a/b: { path: x, copy: [../.env] }', /copy\.0: Give a path inside the clone/],
  ['repos:\n  a/b: { path: $HOME/b }', /path: Only a leading ~\/ is expanded/],
  ['env: [KEY=1]', /env\.0: Give only a variable's name/],
  ['sandbox: yes', /line 1: sandbox: .*or true or false/],
  ['sandbox:\n  hosts: [https://example.com]', /line 2: sandbox\.hosts\.0: .*no scheme or path/],
  ['sandbox: { hosts: ["*"] }', /hosts\.0: Give a host/],
  ['sandbox: { hosts: [localhost] }', /hosts\.0: Give its port too/],
  ['time-limit: 60', /time-limit: Give a time/],
  ['acp: x\nrepos:\n  a/b:\n    setup:\n      npm ci\n      npm test', /line 5: YAML would join these lines/],
  ['exec: ! test -f x', /line 1: .*begins with !/],
  ['\nexec: *x', /line 2: .*begins with \*/],
  ['- acp', /line 1: Give keys and values/],
])('%j is refused, with its line, key and fix', (text, error) => {
  expect(() => parseRunnerFile(text, 'doorsill.yaml')).toThrow(error);
});

test('the JSON Schema takes what the runner takes, and flags a wrong key', () => {
  const isValid = new Ajv().compile(runnerFileJsonSchema());
  expect(
    [parse(sample), { repos: { 'a/b': { setpu: 'x' } } }, { repos: { shop: {} } }].map((file) => isValid(file)),
  ).toEqual([true, false, false]);
});

test.each([
  ['sandbox: true\nallow: all', { sandbox: { hosts: [] }, agent: { allow: expect.arrayContaining(['execute']) } }],
  ['sandbox: { hosts: [Packages.example.com] }', { sandbox: { hosts: ['packages.example.com'] } }],
  ['sandbox: false', { sandbox: undefined }],
])('%j is taken by the runner and by the JSON Schema', async (text, wanted) => {
  expect(await runSettings({ acp: 'x' }, parseRunnerFile(text, 'f'), config, git)).toMatchObject(wanted);
  expect(new Ajv().validate(runnerFileJsonSchema(), parse(text.toLowerCase()))).toBe(true);
});

test('flags win over the file, and a second --repo adds a repository that keeps its set-up', async () => {
  expect(await settings({})).toMatchObject({
    agent: { acp: 'claude', allow: ['read', 'search', 'edit'] },
    timeLimitSeconds: 7200,
    repos: [{ name: 'acme/shop' }, { name: 'acme/*', url: 'https://github.com/acme/*.git' }, { name: 'other/tool' }],
  });
  expect(await settings({ exec: 'cat', timeLimit: 5, repo: ['/shop', '/api'] })).toMatchObject({
    agent: { exec: 'cat' },
    timeLimitSeconds: 5,
    repos: [
      { name: 'acme/shop', path: '/shop', setup: 'npm ci' },
      { name: 'acme/api', path: '/api', setup: './scripts/setup' },
    ],
  });
  expect((await settings({ cwd: '/here' })).repos).toEqual([]);
  await expect(settings({ repo: ['/shop', '/shop'] })).rejects.toThrow('twice');
});

test('with env, the agent inherits only that and the basics', () => {
  const environment = { PATH: '/bin', KEY: '1', SSH_AUTH_SOCK: '/s', GITHUB_TOKEN: 't' };
  expect(Object.keys(agentEnvironment({ environment, inherits: ['KEY'] }))).toEqual([
    'PATH',
    'KEY',
    'GIT_CONFIG_PARAMETERS',
  ]);
});
