import * as acp from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { contentOf } from './acp-content.js';
import { frameStream, UnreadableOutput } from './acp-frames.js';
import { findKnownAgent, readNotification, readUpdate } from './agents/index.js';
import type { AgentEvent, KnownAgent } from './agents/known-agent.js';
import type { Enclosure } from './files-in.js';
import { type Launch, ProcessGroup } from './process-group.js';
import { messageOf, RunnerError } from './runner-error.js';
import { unlessAborted, waitAtMost } from './scope.js';
import { type Site, startAt } from './site.js';

const loginRequired = acp.RequestError.authRequired().code;
const offersSteering = z.object({ steering: z.object({ supported: z.literal(true) }) });
const steerAnswer = z.object({ outcome: z.string() });

export interface AcpListener {
  sessionId: string;
  hear(event: AgentEvent): void;
  onPermission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionOutcome>;
}

export interface AgentSettings {
  authMethod: string | undefined;
  /** Told of each line that is not a message of ACP, or that ACP's schema refuses. */
  onUnread(line: string): void;
}

/** One agent process, and the protocol on its standard input and output. */
export class AcpAgent {
  listener: AcpListener | undefined;
  /** Its first word on whether it is logged in. Most agents give none. */
  readonly loginReport: Promise<{ isMissing: boolean }>;
  readonly #connection: acp.ClientConnection;
  #greeting: acp.InitializeResponse | undefined;

  static async start(site: Site, launch: Launch, settings: AgentSettings): Promise<AcpAgent> {
    return new AcpAgent(
      await startAt(site, { ...launch, endsStrays: true }, 'agent'),
      settings,
      site.confinement !== undefined,
    );
  }

  private constructor(
    readonly group: ProcessGroup,
    private readonly settings: AgentSettings,
    readonly isSandboxed: boolean,
  ) {
    let reportLogin: (report: { isMissing: boolean }) => void;
    this.loginReport = new Promise((resolve) => (reportLogin = resolve));
    const reader = {
      handled: 0,
      onUnread: (line: string): void => {
        this.listener?.hear({ is: 'unread', line });
        settings.onUnread(line);
      },
      onExtension: (method: string, params: unknown): void => {
        for (const event of readNotification(method, params)) {
          if (event.is === 'login') reportLogin(event);
          else this.listener?.hear(event);
        }
      },
    };
    this.#connection = acp
      .client({ name: 'doorsill' })
      .onNotification('session/update', ({ params: { sessionId, update } }) => {
        reader.handled++;
        if (sessionId === this.listener?.sessionId) for (const event of readUpdate(update)) this.listener.hear(event);
      })
      .onRequest('session/request_permission', async ({ params, signal }) => {
        reader.handled++;
        return { outcome: (await this.listener?.onPermission(params, signal)) ?? { outcome: 'cancelled' } };
      })
      .connect(frameStream(group.stdin, group.stdout, reader));
  }

  get known(): KnownAgent | undefined {
    return findKnownAgent(this.#greeting?.agentInfo?.name);
  }

  get version(): string | undefined {
    return this.#greeting?.agentInfo?.version;
  }

  get alive(): boolean {
    return !this.#connection.signal.aborted;
  }

  get capabilities(): acp.AgentCapabilities {
    return this.#greeting?.agentCapabilities ?? {};
  }

  get takesImages(): boolean {
    return this.capabilities.promptCapabilities?.image === true;
  }

  get takesSteers(): boolean {
    return offersSteering.safeParse(this.#greeting?._meta).success;
  }

  /** Offers no files and no terminal: the agent runs on the machine that has them. */
  async initialize(signal: AbortSignal): Promise<void> {
    this.#greeting = await this.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION }, signal);
    if (this.#greeting.protocolVersion === acp.PROTOCOL_VERSION) return;
    throw new RunnerError(
      `The agent speaks version ${this.#greeting.protocolVersion} of ACP, and the runner speaks ${acp.PROTOCOL_VERSION}. ` +
        'Use a release of the agent that does too, or attach it with --exec.',
    );
  }

  async request<Method extends acp.AgentRequestMethod>(
    method: Method,
    params: acp.AgentRequestParamsByMethod[Method],
    signal: AbortSignal,
  ): Promise<acp.AgentRequestResponsesByMethod[Method]> {
    const send = (): Promise<acp.AgentRequestResponsesByMethod[Method]> =>
      this.#connection.agent.request(method, params);
    const answered = send().catch(async (error: unknown) => {
      if (!needsLogin(error)) throw error;
      await this.#logIn(error);
      return send();
    });
    try {
      return await unlessAborted(answered, signal);
    } catch (error) {
      signal.throwIfAborted();
      throw await this.#explain(method, error);
    }
  }

  /** Runs `work` with a signal that aborts if the agent goes, and then rejects with how it went. */
  whileAlive<Result>(work: (alive: AbortSignal) => Promise<Result>): Promise<Result> {
    return work(this.#connection.signal).catch(async () => Promise.reject(await this.#whyGone()));
  }

  /** For an agent from before ACP had options. */
  async setModel(sessionId: string, modelId: string, signal: AbortSignal): Promise<void> {
    await unlessAborted(this.#connection.agent.request('session/set_model', { sessionId, modelId }), signal);
  }

  /** Adds a message to the running prompt. An idle agent is told to refuse it, since its work would hold no lease. */
  async steer(sessionId: string, message: Enclosure): Promise<string> {
    const _meta = { steering: { idleBehavior: 'promptRequired' } };
    const params = { sessionId, prompt: await contentOf(message, this.takesImages), _meta };
    return steerAnswer.parse(await this.#connection.agent.request('_session/steering', params)).outcome;
  }

  /** If `signal` aborts, lets the agent save its session, and end any tool that it runs outside its process group. */
  async orCancel<Result>(sessionId: string, work: Promise<Result>, signal: AbortSignal): Promise<Result> {
    try {
      return await unlessAborted(work, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
      await waitAtMost(1000, Promise.all([this.#connection.agent.notify('session/cancel', { sessionId }), work]));
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.group.end();
    this.#connection.close();
  }

  /** Never by a guess: the wrong method can open a browser, or erase the login that the agent has. */
  async #logIn(demand: Error): Promise<void> {
    const { authMethod } = this.settings;
    if (!authMethod) throw demand;
    await this.#connection.agent.request('authenticate', { methodId: authMethod }).catch((error: unknown) => {
      throw acp.RequestError.authRequired(undefined, messageOf(error));
    });
  }

  async #explain(method: string, error: unknown): Promise<Error> {
    if (needsLogin(error)) {
      const methods = (this.#greeting?.authMethods ?? []).filter((one) => !('type' in one)).map(({ id }) => id);
      const orFlag = methods.length > 0 ? `, or pass --auth-method with one of: ${methods.join(', ')}` : '';
      return new RunnerError(
        `The agent needs a login. Run it by hand once and log in, or set its API key${orFlag}. (${error.message})`,
      );
    }
    if (error instanceof acp.RequestError) {
      const detail = error.data === undefined ? '' : ` ${JSON.stringify(error.data)}`;
      return new Error(`The agent answered ${method} with an error: ${error.message}${detail}`, { cause: error });
    }
    return this.#whyGone();
  }

  async #whyGone(): Promise<Error> {
    const { reason } = this.#connection.signal;
    if (reason instanceof UnreadableOutput) return reason;
    // Its output has closed. Let it exit by itself, to learn why.
    await waitAtMost(1000, this.group.exited);
    return this.group.failure({ atStart: !this.#greeting });
  }
}

function needsLogin(error: unknown): error is acp.RequestError {
  return error instanceof acp.RequestError && error.code === loginRequired;
}
