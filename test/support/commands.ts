import type { Command } from 'commander';
import { createProgram } from '../../src/cli/program.js';

/** Every command that does something, by the words that name it. */
export function commands(parent = createProgram(), path = ''): [string, Command][] {
  if (parent.commands.length === 0) return [[path, parent]];
  return parent.commands.flatMap((child) => commands(child, `${path} ${child.name()}`.trim()));
}

/** The command that a line would run. It runs nothing, and throws if the line is not one that Doorsill takes. */
export function commandOf(line: string): string {
  const program = createProgram().exitOverride();
  let chosen = '';
  for (const [path, command] of commands(program)) {
    for (let one: Command | null = command; one; one = one.parent)
      one.exitOverride().configureOutput({ writeErr() {} });
    command.action(() => void (chosen = path));
  }
  const words = line.match(/"[^"]*"|'[^']*'|\S+/g)!.map((word) => word.replace(/^["']|["']$/g, ''));
  program.parse(words, { from: 'user' });
  return chosen;
}
