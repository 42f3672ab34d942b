import { type Command, Option } from 'commander';
import { wholeNumber } from './whole-number.js';

/** Adds the flags of a command that prints a list which can be long. `usual` is how many it prints with neither. */
export function withListFlags(command: Command, usual: number): Command {
  return command
    .option('--limit <count>', 'at most so many', wholeNumber(1, 1_000_000), usual)
    .addOption(new Option('--all', 'however many there are').conflicts('limit'))
    .option('--json', 'print JSON');
}
