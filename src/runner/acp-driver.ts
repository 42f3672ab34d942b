import { join } from 'node:path';
import type { McpServer, NewSessionRequest } from '@agentclientprotocol/sdk';
import { AcpAgent } from './acp-agent.js';
import { checkLogin, describeAgent } from './acp-check.js';
import { AcpConversation } from './acp-conversation.js';
import { enterMode, modesFor, type OpenedSession } from './acp-modes.js';
import { applyProfile, NotOffered, tuningOf } from './acp-profile.js';
import { isWorthResuming, newSession, type Session, Sessions } from './acp-sessions.js';
import { chosenModel } from './acp-usage.js';
import { type KnownAgent, mcpServerName } from './agents/known-agent.js';
import type { Driver, Workspace } from './driver.js';
import type { AcpOptions, Environment, RunnerLog } from './options.js';
import { aboutInstructions, type Profile } from './profiles.js';
import { messageOf, RunnerError } from './runner-error.js';
import { Scope } from './scope.js';
import type { ServerLink } from './server-link.js';
import type { Site } from './site.js';
import { cut } from './text.js';
import { watchToolUse } from './watch-tool-use.js';
import { directoriesOf } from './workspaces.js';

/** Long enough for a command such as `npx` to fetch an agent. */
const startMs = 180_000;

interface Surroundings {
  environment: Environment;
  link: ServerLink;
  log: RunnerLog;
  stateDir: string;
}

/** Drives an Agent Client Protocol agent, with a process and a session for each topic. */
export function acpDriver(options: AcpOptions, surroundings: Surroundings): Driver {
  const { acp: command, allow = [], authMethod } = options;
  const { link, log, stateDir } = surroundings;
  const sessions = new Sessions(join(stateDir, 'sessions'), log);
  const watch = watchToolUse(link, log);
  // The check learns which agent this is, and so what it needs here.
  let { environment } = surroundings;
  let known: KnownAgent | undefined;
  let usual: Profile = {};

  /** The agent is ended if `begin` fails. */
  async function start<Result>(
    site: Site,
    [directory = '', ...others]: string[],
    signal: AbortSignal,
    begin: (agent: AcpAgent, starting: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    let unread = 0;
    const onUnread = (line: string): void => {
      if (unread++ === 0) log.warn({ line: cut(link.withoutToken(line), 500) }, 'Could not read a line from the agent');
    };
    const launch = { command, directory, environment: known?.withDirectories?.(others, environment) ?? environment };
    const agent = await AcpAgent.start(site, launch, { authMethod, onUnread });
    try {
      const tooSlow = new Error(`The agent did not open a session within ${startMs / 1000} s.`);
      return await new Scope(signal).abortAfter(startMs, tooSlow).run((starting) => begin(agent, starting));
    } catch (error) {
      await agent.close();
      throw error;
    }
  }

  /** A resumed session too, since it keeps whatever mode it had. */
  async function makeItAsk(agent: AcpAgent, opened: OpenedSession, signal: AbortSignal): Promise<void> {
    const modes = modesFor(agent, allow);
    if (modes) await enterMode(agent, opened, modes, signal);
  }

  async function openBlank(
    agent: AcpAgent,
    directory: string,
    profile: Profile,
    signal: AbortSignal,
  ): Promise<OpenedSession> {
    const begun = await agent.request('session/new', { cwd: directory, mcpServers: [] }, signal);
    const opened = await applyProfile(agent, begun, profile, {}, signal);
    await makeItAsk(agent, opened, signal);
    return opened;
  }

  return {
    // Only opening a session shows whether the agent is logged in.
    check: ({ directory, site }, profiles, signal) =>
      start(site, [directory], signal, async (agent, starting) => {
        await agent.initialize(starting);
        let opened = await openBlank(agent, directory, {}, starting);
        await checkLogin(agent, opened.sessionId, environment, starting);
        [known, usual] = [agent.known, tuningOf(opened)];
        for (const profile of profiles) opened = await applyProfile(agent, opened, profile, usual, starting);
        await agent.close();
        if (allow.length > 0) environment = agent.known?.askingEnvironment?.(allow, environment) ?? environment;
        describeAgent(agent, options, log);
      }).catch((error: unknown) => {
        if (error instanceof RunnerError) throw error;
        if (error instanceof NotOffered) throw new RunnerError(error.message);
        throw new RunnerError(`\`${command}\` did not start as an ACP agent. Check the command. ${messageOf(error)}`);
      }),

    open: ({ topic, workspace, attempt, log: turnLog, signal }) =>
      start(workspace.site, directoriesOf(workspace), signal, async (agent, starting) => {
        const { directory, profile } = workspace;
        agent.group.onStderr = (text) => turnLog.write('output', text);
        await agent.initialize(starting);
        const hasTools = agent.capabilities.mcpCapabilities?.http === true;
        const place = placeOf(agent, workspace, hasTools ? [mcpServer(link.url, workspace.token, topic.id)] : []);
        const found = await sessions.find(topic.id);
        const saved = found && isWorthResuming(found, attempt, directory) ? found : undefined;
        const resumed = await resume(agent, saved, place, starting).catch((error: unknown) => {
          if (starting.aborted || !agent.alive) throw error;
          log.warn({ topic: topic.name, cause: messageOf(error) }, 'Could not resume the session; rebuilding it');
          return undefined;
        });
        const begun = resumed ?? (await agent.request('session/new', place, starting));
        const session = (resumed && saved) ?? newSession(begun.sessionId);
        const opened = await applyProfile(agent, begun, profile, session.isTuned ? usual : {}, starting);
        // After the model, since a change of that can change the mode.
        await makeItAsk(agent, opened, starting);
        const isTuned = session.isTuned || profile.model !== undefined || profile.effort !== undefined;
        return new AcpConversation(
          agent,
          { ...session, directory, isTuned },
          {
            sessions,
            allow,
            directories: directoriesOf(workspace),
            preamble: place.systemPrompt ? undefined : aboutInstructions(profile),
            model: chosenModel(opened),
            onAnswered: hasTools ? watch : () => undefined,
            openBlankSession: (wanted) => openBlank(agent, directory, profile, wanted),
          },
        );
      }),
  };
}

function placeOf({ capabilities, known }: AcpAgent, workspace: Workspace, mcpServers: McpServer[]): NewSessionRequest {
  const { additionalDirectories, systemPrompt } = capabilities.sessionCapabilities ?? {};
  const { instructions: text } = workspace.profile;
  return {
    cwd: workspace.directory,
    mcpServers,
    ...(additionalDirectories && { additionalDirectories: directoriesOf(workspace).slice(1) }),
    ...(systemPrompt && text && { systemPrompt: { mode: 'append', content: [{ type: 'text', text }] } }),
    _meta: known?.sessionMeta,
  };
}

async function resume(
  agent: AcpAgent,
  session: Session | undefined,
  place: NewSessionRequest,
  signal: AbortSignal,
): Promise<OpenedSession | undefined> {
  const { sessionCapabilities, loadSession } = agent.capabilities;
  if (!session || !(sessionCapabilities?.resume || loadSession)) return undefined;
  const method = sessionCapabilities?.resume ? 'session/resume' : 'session/load';
  return { ...(await agent.request(method, { ...place, sessionId: session.id }, signal)), sessionId: session.id };
}

function mcpServer(url: string, token: string, topicId: string): McpServer {
  const headers = [
    { name: 'Authorization', value: `Bearer ${token}` },
    { name: 'Doorsill-Topic', value: topicId },
  ];
  return { type: 'http', name: mcpServerName, url: `${url}/mcp`, headers };
}
