import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modesFor } from '../../src/runner/acp-modes.js';
import { knownAgents } from '../../src/runner/agents/index.js';
import { toolKinds } from '../../src/runner/options.js';
import { aboutRefusal } from '../../src/runner/sandbox/hosts.js';
import { withRenewedTokens } from '../../src/runner/sandbox/login.js';
import { needsOf } from '../../src/runner/sandbox/needs.js';
import { programsIn, searchPathOf } from '../../src/runner/sandbox/programs.js';
import { scratchFolder } from '../support/scratch-folder.js';

const environment = { ANTHROPIC_API_KEY: '1', OPENAI_API_KEY: '2', OWN_KEY: '3', GITHUB_TOKEN: '4' };

test.each([
  ["exec '/cache/node_modules/.bin/claude-agent-acp'", ['ANTHROPIC_API_KEY']],
  ['npx -y @agentclientprotocol/codex-acp@2.0.0', ['OPENAI_API_KEY']],
  ['claude -p', ['ANTHROPIC_API_KEY']],
  ['./my-agent', []],
])('promise 7: `%s` inherits %j', (command, names) => {
  expect(Object.keys(needsOf(command, environment, '/nowhere').variables)).toEqual(names);
});

test("a provider of the user's own brings its host and its key, unless it is commented out", () => {
  const home = scratchFolder();
  mkdirSync(join(home, '.codex'));
  const lines = ['base_url = "https://llm.example.com/v1"', 'env_key = "OWN_KEY"', '# env_key = "GITHUB_TOKEN"'];
  writeFileSync(join(home, '.codex/config.toml'), lines.join('\n'));
  const { variables, hosts } = needsOf('codex-acp', environment, home);
  expect(Object.keys(variables)).toEqual(['OPENAI_API_KEY', 'OWN_KEY']);
  expect(hosts).toContain('llm.example.com:443');
});

test('only the tokens of a login come back out, and nothing that could be run', () => {
  const known = { login: { accessToken: 'a', refreshToken: 'b', expiresAt: 1, url: 'https://example.com' } };
  const given = {
    login: { accessToken: 'c', refreshToken: '$(run me)', expiresAt: 2, url: 'https://other.example.com' },
    apiKeyHelper: './run-me',
  };
  expect(withRenewedTokens(known, given)).toEqual({ login: { ...known.login, accessToken: 'c', expiresAt: 2 } });
  expect(withRenewedTokens(known, { login: null })).toEqual(known);
});

test.each([
  [{ host: 'packages.example.com', port: 443 }, 'hosts: ["*.example.org", packages.example.com]'],
  [{ host: 'localhost', port: 80 }, 'hosts: ["*.example.org", localhost:80]'],
  [{ host: '::1', port: 8080 }, 'hosts: ["*.example.org", "[::1]:8080"]'],
])('a refusal of %j has the line that would allow it', (refused, line) => {
  expect(aboutRefusal({ ...refused, isUnlisted: true }, ['*.example.org'])).toContain(`${line}\n`);
});

test('PATH has real folders only, and a file that a command names is shown only if it is a program', () => {
  const folder = realpathSync(scratchFolder());
  mkdirSync(join(folder, 'v22/bin'), { recursive: true });
  symlinkSync('v22', join(folder, 'current'));
  const PATH = searchPathOf({ PATH: `.:node_modules/.bin:${folder}/current/bin:${folder}/missing` });
  expect(PATH).toBe(`${folder}/v22/bin`);

  for (const name of ['agent.py', 'key']) writeFileSync(join(folder, name), '');
  expect(programsIn([`python ${folder}/agent.py --key ${folder}/key`], PATH)).toEqual([PATH, `${folder}/agent.py`]);
});

test('Codex, whose own sandbox does not start inside ours, is refused there unless all is allowed', () => {
  const codex = { known: knownAgents.codex, isSandboxed: true };
  expect(modesFor(codex, toolKinds)).toEqual(['agent-full-access']);
  expect(() => modesFor(codex, [])).toThrow('Set allow to all');
  expect(modesFor({ ...codex, isSandboxed: false }, toolKinds)).toEqual(['workspace-write']);
  expect(modesFor({ ...codex, known: knownAgents.claude }, ['read'])).toEqual(['default']);
});
