import { join } from 'node:path';
import type { McpServer, NewSessionRequest } from '@agentclientprotocol/sdk';
import { AcpAgent } from './acp-agent.js';
import { AcpConversation } from './acp-conversation.js';
import { mcpServerName } from './acp-permissions.js';
import { type Session, Sessions } from './acp-sessions.js';
import type { Driver } from './driver.js';
import { type AcpOptions, type Environment, type RunnerLog, wellKnownAgents } from './options.js';
import { messageOf, RunnerError } from './runner-error.js';
import { Scope } from './scope.js';
import type { ServerLink } from './server-link.js';
import { watchToolUse } from './watch-tool-use.js';

/** Long enough for `npx` to fetch an agent. */
const startMs = 180_000;
/** By this attempt, the session itself may be what fails. */
const freshAttempt = 3;

interface Surroundings {
  environment: Environment;
  link: ServerLink;
  log: RunnerLog;
  stateDir: string;
}

/** Drives an Agent Client Protocol agent, with a process and a session for each topic. */
export function acpDriver(options: AcpOptions, { environment, link, log, stateDir }: Surroundings): Driver {
  const command = wellKnownAgents.get(options.acp) ?? options.acp;
  const sessions = new Sessions(join(stateDir, 'sessions'), log);
  const watch = watchToolUse(link, log);

  /** The agent is ended if `begin` fails. */
  async function start<Result>(
    directory: string,
    signal: AbortSignal,
    begin: (agent: AcpAgent, starting: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const agent = await AcpAgent.start({ command, directory, environment }, options.authMethod);
    try {
      const tooSlow = new Error(`The agent did not open a session within ${startMs / 1000} s.`);
      return await new Scope(signal).abortAfter(startMs, tooSlow).run((starting) => begin(agent, starting));
    } catch (error) {
      await agent.close();
      throw error;
    }
  }

  return {
    // Only opening a session shows whether the agent is logged in.
    check: (directory, signal) =>
      start(directory, signal, async (agent, starting) => {
        await agent.initialize(starting);
        await agent.request('session/new', { cwd: directory, mcpServers: [] }, starting);
        await agent.close();
        if (agent.capabilities.mcpCapabilities?.http) return;
        log.warn({ command }, "The agent takes no MCP server over HTTP, so it will not have Doorsill's tools");
      }).catch((error: unknown) => {
        if (error instanceof RunnerError) throw error;
        throw new RunnerError(`\`${command}\` did not start as an ACP agent. Check the command. ${messageOf(error)}`);
      }),

    open: ({ topic, workspace, attempt, log: turnLog, signal }) =>
      start(workspace.directory, signal, async (agent, starting) => {
        agent.group.onStderr = (text) => turnLog.write('output', text);
        await agent.initialize(starting);
        const hasTools = agent.capabilities.mcpCapabilities?.http === true;
        const place = { cwd: workspace.directory, mcpServers: hasTools ? [mcpServer(link, topic.id)] : [] };
        const saved = attempt < freshAttempt ? await sessions.find(topic.id) : undefined;
        const resumed = await resume(agent, saved, place, starting).catch((error: unknown) => {
          if (starting.aborted || !agent.alive) throw error;
          log.warn({ topic: topic.name, cause: messageOf(error) }, 'Could not resume the session; rebuilding it');
          return undefined;
        });
        const session = resumed ?? (await newSession(agent, place, starting));
        const onAnswered = hasTools ? watch : () => undefined;
        return new AcpConversation(agent, session, { sessions, allow: options.allow ?? [], onAnswered });
      }),
  };
}

async function resume(
  agent: AcpAgent,
  session: Session | undefined,
  place: NewSessionRequest,
  signal: AbortSignal,
): Promise<Session | undefined> {
  const { sessionCapabilities, loadSession } = agent.capabilities;
  if (!session || !(sessionCapabilities?.resume || loadSession)) return undefined;
  const method = sessionCapabilities?.resume ? 'session/resume' : 'session/load';
  await agent.request(method, { ...place, sessionId: session.id }, signal);
  return session;
}

async function newSession(agent: AcpAgent, place: NewSessionRequest, signal: AbortSignal): Promise<Session> {
  const { sessionId } = await agent.request('session/new', place, signal);
  return { id: sessionId, knowsTopic: false, itemIds: [], midTurn: false };
}

function mcpServer({ url, token }: ServerLink, topicId: string): McpServer {
  const headers = [
    { name: 'Authorization', value: `Bearer ${token}` },
    { name: 'Doorsill-Topic', value: topicId },
  ];
  return { type: 'http', name: mcpServerName, url: `${url}/mcp`, headers };
}
