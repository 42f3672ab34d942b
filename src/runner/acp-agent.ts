import { Readable, Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import { type Launch, ProcessGroup } from './process-group.js';
import { messageOf, RunnerError } from './runner-error.js';
import { unlessAborted, waitAtMost } from './scope.js';

const loginRequired = acp.RequestError.authRequired().code;

export interface AcpListener {
  onUpdate(notification: acp.SessionNotification): void;
  onPermission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionOutcome>;
}

/** One agent process, and the protocol on its standard input and output. */
export class AcpAgent {
  /** Set only during a turn, so the history that a load replays is neither logged nor taken for a reply. */
  listener: AcpListener | undefined;
  readonly #connection: acp.ClientConnection;
  #greeting: acp.InitializeResponse | undefined;

  static async start(launch: Launch, authMethod: string | undefined): Promise<AcpAgent> {
    return new AcpAgent(await ProcessGroup.start(launch), authMethod);
  }

  private constructor(
    readonly group: ProcessGroup,
    private readonly authMethod: string | undefined,
  ) {
    this.#connection = acp
      .client({ name: 'doorsill' })
      .onNotification('session/update', ({ params }) => this.listener?.onUpdate(params))
      .onRequest('session/request_permission', async ({ params, signal }) => ({
        outcome: (await this.listener?.onPermission(params, signal)) ?? { outcome: 'cancelled' },
      }))
      .connect(acp.ndJsonStream(Writable.toWeb(group.stdin), Readable.toWeb(group.stdout)));
  }

  get alive(): boolean {
    return !this.#connection.signal.aborted;
  }

  get capabilities(): acp.AgentCapabilities {
    return this.#greeting?.agentCapabilities ?? {};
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
    } finally {
      // The SDK can hand over an answer ahead of the updates that came just before it.
      await setImmediate();
    }
  }

  /** Lets the agent save its session, and end any tool that it runs outside its process group. */
  async cancel(sessionId: string, prompting: Promise<unknown>): Promise<void> {
    await waitAtMost(1000, Promise.all([this.#connection.agent.notify('session/cancel', { sessionId }), prompting]));
  }

  async close(): Promise<void> {
    await this.group.end();
    this.#connection.close();
  }

  /** Never by a guess: the wrong method can open a browser, or erase the login that the agent has. */
  async #logIn(demand: Error): Promise<void> {
    if (!this.authMethod) throw demand;
    await this.#connection.agent.request('authenticate', { methodId: this.authMethod }).catch((error: unknown) => {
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
      return new Error(`The agent answered ${method} with an error: ${error.message}${detail}`);
    }
    // Its output has closed. Let it exit by itself, to learn why.
    await waitAtMost(1000, this.group.exited);
    return this.group.failure({ atStart: !this.#greeting });
  }
}

function needsLogin(error: unknown): error is acp.RequestError {
  return error instanceof acp.RequestError && error.code === loginRequired;
}
