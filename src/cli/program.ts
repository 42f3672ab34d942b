import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { packageFile } from '../platform/package-file.js';
import { addAccountCommands } from './account-commands.js';
import { addConversationCommands } from './conversation-commands.js';
import { addEpicCommands } from './epic-commands.js';
import { addExamples } from './examples.js';
import { addInsightCommands } from './insight-commands.js';
import { addNoticeCommands } from './notice-commands.js';
import { addPullRequestCommands } from './pull-request-commands.js';
import { addRepairCommands } from './repair-commands.js';
import { addRouteCommands } from './route-commands.js';
import { runCommand } from './run-flags.js';
import { addWaitCommands } from './wait-commands.js';
import { addServerCommands } from './server-commands.js';
import { setupCommand } from './setup-flags.js';

/** Each command loads its own code when it runs, so that help and the small commands start at once. */
export function createProgram(): Command {
  const { version, description } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as {
    version: string;
    description: string;
  };
  const program = new Command('doorsill').description(description).version(version).showHelpAfterError();
  program.commandsGroup('Run:');
  program.addCommand(setupCommand().copyInheritedSettings(program));
  addServerCommands(program);
  program.addCommand(runCommand().copyInheritedSettings(program));
  program.commandsGroup('Manage:');
  addAccountCommands(program);
  addConversationCommands(program);
  addPullRequestCommands(program);
  addRouteCommands(program);
  addEpicCommands(program);
  addWaitCommands(program);
  addNoticeCommands(program);
  addInsightCommands(program);
  program.commandsGroup('Repair:');
  addRepairCommands(program);
  addExamples(program);
  return program;
}
