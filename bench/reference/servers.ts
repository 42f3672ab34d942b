import { fileURLToPath } from 'node:url';
import type { Deployment } from '../../test/support/deployment.js';
import { Program, type Settings } from '../../test/support/program.js';

async function serve(deployment: Deployment, file: string, settings: Settings): Promise<string> {
  const program = new Program([fileURLToPath(new URL(file, import.meta.url))], settings);
  deployment.programs.push(program);
  return `http://127.0.0.1:${String((await program.logged('ready')).port)}/`;
}

/** On the deployment's own Temporal namespace and stand-in, with the token that it minted. */
export function startFloor(deployment: Deployment): Promise<string> {
  const settings = { ...deployment.settings, LINEAR_TOKEN: deployment.linear.issuedTokens.at(-1) };
  return serve(deployment, 'floor-server.js', settings);
}

export function startProbot(deployment: Deployment): Promise<string> {
  const { appId, privateKey, webhookSecret } = deployment.github.credentials;
  const settings = { APP_ID: appId, PRIVATE_KEY: privateKey, WEBHOOK_SECRET: webhookSecret, NODE_ENV: 'production' };
  return serve(deployment, 'probot-server.js', settings);
}
