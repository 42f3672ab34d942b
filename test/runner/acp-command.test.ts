import { execSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acpCommand } from '../../src/cli/acp-command.js';
import { scratchFolder } from '../support/scratch-folder.js';

/** A machine whose `npm` notes what it is asked for, and installs a program that prints its arguments. */
function machine(programs: Record<string, string> = {}) {
  const root = join(scratchFolder(), "o'neill");
  const bin = join(root, 'bin');
  mkdirSync(bin, { recursive: true });
  const npm = `for last; do :; done; echo "$last" >> "$0.log"; mkdir -p "$3/node_modules/.bin"; cd "$3/node_modules/.bin"
    for name in claude-agent-acp gemini; do echo 'echo ran "$@"' > $name; chmod +x $name; done`;
  for (const [name, script] of Object.entries({ npm, node: 'echo v22.1.0', ...programs })) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  const options = { cacheDir: root, env: { PATH: `${bin}:/usr/bin:/bin` }, report: () => undefined };
  return {
    commandFor: (name: string) => acpCommand(name, options),
    installed: () => readFileSync(join(bin, 'npm.log'), 'utf8').trim().split('\n'),
  };
}

test('a short name installs the tested release once, and runs it', async () => {
  const { commandFor, installed } = machine({ 'claude-agent-acp': '' });
  await commandFor('claude');
  expect(execSync(await commandFor('claude'), { encoding: 'utf8' })).toBe('ran\n');
  expect(execSync(await commandFor('gemini'), { encoding: 'utf8' })).toBe('ran --acp\n');
  expect(installed()).toEqual(['@agentclientprotocol/claude-agent-acp@0.101.0', '@google/gemini-cli@0.72.0']);
});

test("a user's own Gemini CLI or OpenCode is used as it is, and so is any other command", async () => {
  const { commandFor } = machine({ gemini: '', opencode: '', npm: 'exit 1' });
  const commands = await Promise.all(['gemini', 'opencode', 'goose', 'claude --x', 'constructor'].map(commandFor));
  expect(commands).toEqual(['gemini --acp', 'opencode acp', 'goose acp', 'claude --x', 'constructor']);
});

test('a Node that is too old, or an installation that fails, is named', async () => {
  await expect(machine({ node: 'echo v20.20.2' }).commandFor('claude')).rejects.toThrow(
    /needs Node 22.*has v20\.20\.2/,
  );
  await expect(machine({ npm: 'echo ENOTFOUND; exit 1' }).commandFor('codex')).rejects.toThrow(
    /codex-acp@2.*ENOTFOUND/s,
  );
});
