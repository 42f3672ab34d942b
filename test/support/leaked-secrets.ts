import type { Deployment } from './deployment.js';

/** Where any secret or token of the deployment shows: in what a process printed, or in a workflow's history. */
export async function leakedSecrets(deployment: Deployment): Promise<string[]> {
  const { linear, github, temporal, programs, settings } = deployment;
  const secrets = [
    deployment.adminToken,
    ...deployment.agentTokens,
    linear.credentials.clientSecret,
    linear.credentials.webhookSecret,
    linear.signInCredentials.clientSecret,
    ...linear.issuedTokens,
    github.credentials.webhookSecret,
    github.credentials.pat,
    github.credentials.privateKey.split('\n')[2]!,
    ...github.issuedTokens,
    new URL(settings.DATABASE_URL!).password,
  ];
  const places = programs
    // These commands exist to print a token.
    .filter(({ child }) => !child.spawnargs.some((word) => ['add', 'rotate-token'].includes(word)))
    .map(({ child, output }): [string, string] => [`the output of ${child.spawnargs.slice(2).join(' ')}`, output]);

  for await (const { workflowId, runId } of temporal.workflow.list()) {
    const history = await temporal.workflow.getHandle(workflowId, runId).fetchHistory();
    places.push([`the history of ${workflowId}`, allText(history)]);
  }
  return places.filter(([, text]) => secrets.some((secret) => text.includes(secret))).map(([place]) => place);
}

/** Payloads are bytes, which JSON would hide in base64. */
function allText(value: unknown): string {
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  return typeof value === 'object' && value ? Object.values(value).map(allText).join('\n') : String(value);
}
