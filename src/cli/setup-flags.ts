import { Command, InvalidArgumentError } from 'commander';
import type { SetupFlags } from '../operations/setup/flags.js';

export function setupCommand(): Command {
  return new Command('setup')
    .description('connect Linear and GitHub, add the first agent and write .env and doorsill.yaml; safe to run again')
    .option('--public-url <url>', 'the address at which Linear, GitHub and people reach Doorsill')
    .option('--linear-client-id <id>', "the Linear app's client ID")
    .option('--linear-client-secret <secret>', 'its client secret (or set LINEAR_OAUTH_CLIENT_SECRET)')
    .option('--linear-webhook-secret <secret>', 'its signing secret (or set LINEAR_WEBHOOK_SIGNING_SECRET)')
    .option('--no-linear', 'leave Linear as it is')
    .option('--linear-sign-in', 'set up Sign in with Linear, which takes a second Linear app')
    .option('--linear-sign-in-client-id <id>', "that app's client ID")
    .option('--linear-sign-in-client-secret <secret>', 'its client secret (or set LINEAR_SIGN_IN_CLIENT_SECRET)')
    .option('--no-linear-sign-in', 'leave Sign in with Linear as it is')
    .option('--github-org <name>', 'who owns the new GitHub App; @me for your own account')
    .option('--github-app-name <name>', "the new App's name")
    .option('--callback-port <port>', 'the loopback port to which GitHub sends your browser back', port, 0)
    .option('--github-app-id <id>', 'an App that you already have, in place of a new one')
    .option('--github-private-key-file <path>', "that App's .pem file")
    .option('--github-webhook-secret <secret>', 'its webhook secret (or set GITHUB_WEBHOOK_SECRET)')
    .option('--gateway', 'let agents push through Doorsill, for which the App needs write on Contents')
    .option('--no-gateway', 'have runners push with their own credentials')
    .option('--no-github', 'leave GitHub as it is')
    .option('--agent <handle>', "the first agent's name")
    .option('--no-agent', 'add no agent, and so need no database')
    .option('--acp <command>', 'the agent program to write in doorsill.yaml (default: claude)')
    .option('--repo <path...>', "its repositories: clones, or names such as acme/shop or 'acme/*'")
    .option('--sandbox', 'write doorsill.yaml with the sandbox on, or fail (default: on where it works)')
    .option('--no-sandbox', 'write it with the sandbox off')
    .action(async (flags: SetupFlags) => (await import('./setup.js')).runSetup(flags));
}

function port(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a port from 1 to 65535, or 0 for any that is free.');
}
