// What the runner finds out about an agent before it takes any work, and tells the operator.
import type { AcpAgent } from './acp-agent.js';
import type { AcpOptions, Environment, RunnerLog } from './options.js';
import { waitAtMost } from './scope.js';

/** Claude gives up on learning its own login after five seconds, and then says nothing. */
const loginReportMs = 7000;

/** An agent may open a session with no login, and fail only at its first prompt. Throws as that prompt would. */
export async function checkLogin(
  agent: AcpAgent,
  sessionId: string,
  environment: Environment,
  signal: AbortSignal,
): Promise<void> {
  if (!agent.known?.reportsLogin?.(environment)) return;
  let isMissing = false;
  await waitAtMost(
    loginReportMs,
    agent.loginReport.then((report) => (isMissing = report.isMissing)),
  );
  // It can be wrong, as when a token is in its settings file. Only a prompt settles that, and with no login it is free.
  if (isMissing)
    await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: 'Say OK.' }] }, signal);
}

export function describeAgent(agent: AcpAgent, { acp: command, allow = [] }: AcpOptions, log: RunnerLog): void {
  const { known, version } = agent;
  if (!agent.capabilities.mcpCapabilities?.http) {
    log.warn({ command }, "The agent takes no MCP server over HTTP, so it will not have Doorsill's tools");
  }
  if (known?.release && version !== known.release.version) {
    log.warn({ version, tested: known.release.version }, 'This version of the agent has not been tested with Doorsill');
  }
  if (allow.length === 0 && known?.decidesByDefault) {
    log.warn(
      {},
      `Unless the agent's own settings say otherwise, ${known.decidesByDefault} checks its commands and edits, ` +
        'and no person is asked. Pass --allow to have a person decide on what it does not name',
    );
  } else if (known?.askingModes || known?.askingEnvironment) {
    log.info(
      { allow, except: agent.isSandboxed && known.inSandbox.openMode ? undefined : known.runsUnasked },
      'A person decides on the tool calls that --allow does not cover',
    );
  } else {
    log.info({ allow }, "The agent's own settings decide when it asks. A person answers what --allow does not cover");
  }
}
