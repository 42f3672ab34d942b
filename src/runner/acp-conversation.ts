import { EventEmitter, once } from 'node:events';
import type { RequestPermissionOutcome, RequestPermissionRequest } from '@agentclientprotocol/sdk';
import type { Turn } from '../client/index.js';
import type { AcpAgent } from './acp-agent.js';
import { deferIfOutage, type Inquiry } from './acp-outage.js';
import { decidePermission } from './acp-permissions.js';
import { runPrompt, type TurnInHand } from './acp-prompt.js';
import { aboutLastTurn, type Session, type Sessions } from './acp-sessions.js';
import { Transcript } from './acp-transcript.js';
import { isToolResult, isWork, UnpromptedWork } from './acp-unprompted.js';
import { UsageMeter } from './acp-usage.js';
import type { AgentEvent } from './agents/known-agent.js';
import type { Assignment, Conversation } from './driver.js';
import type { Enclosure } from './files-in.js';
import type { ToolKind } from './options.js';
import { Scope } from './scope.js';
import { paragraphs } from './text.js';

export interface AcpSettings extends Pick<Inquiry, 'openBlankSession'> {
  sessions: Sessions;
  allow: readonly ToolKind[];
  directories: string[];
  /** What leads the first prompt of this process. */
  preamble: string | undefined;
  model: string | undefined;
  onAnswered(turn: Turn): void;
}

/** One topic's session, in an agent process of its own. */
export class AcpConversation implements Conversation {
  readonly #turns = new EventEmitter<{ begun: [TurnInHand] }>();
  readonly #meter: UsageMeter;
  #turn: TurnInHand | undefined;
  #onWake: (() => void) | undefined;
  #unprompted: UnpromptedWork | undefined;
  #isWorking = false;
  #backgroundTasks = 0;
  #openAsks = 0;
  #resetsAt: number | undefined;
  #preamble: string | undefined;

  constructor(
    private readonly agent: AcpAgent,
    private session: Session,
    private readonly settings: AcpSettings,
  ) {
    this.#preamble = settings.preamble;
    this.#meter = new UsageMeter(session.charged ?? {}, settings.model, agent.known);
    // Only from now on, so the history that a load replays is neither logged nor taken for a reply.
    agent.listener = {
      sessionId: session.id,
      hear: (event) => this.#hear(event),
      // An agent cannot stop while a request is unanswered.
      onPermission: (request, wanted) => this.#permit(request, wanted).catch(() => ({ outcome: 'cancelled' })),
    };
  }

  get alive(): boolean {
    return this.agent.alive;
  }

  get isAwake(): boolean {
    return this.#unprompted !== undefined;
  }

  get hasBackgroundWork(): boolean {
    return this.isAwake || this.#backgroundTasks > 0;
  }

  close(): Promise<void> {
    this.#onWake = undefined;
    return this.agent.close();
  }

  async answer(assignment: Assignment): Promise<string> {
    const { turn, log, signal } = assignment;
    const history = await this.#recall(assignment);
    // Each part opens with our own words. An agent would run a leading `/` as a command.
    const text = paragraphs(this.#preamble, history?.text, aboutLastTurn(this.session, turn), assignment.prompt.text);
    const message = { text, files: [...assignment.prompt.files, ...(history?.files ?? [])] };
    signal.throwIfAborted();
    this.#remember(turn, { midTurn: true, attempt: turn.attempt, itemIds: turn.items.map(({ id }) => id) });

    const transcript = new Transcript(log, this.agent.known);
    this.#turn = { assignment, transcript };
    this.#turns.emit('begun', this.#turn);
    this.agent.group.onStderr = (printed) => log.write('output', printed);
    try {
      if (this.#unprompted) await this.#takeIn(this.#unprompted, this.#turn);
      const report = this.#unprompted && transcript.takeReply();
      const needsPrompt = report === undefined || !assignment.isContinuation;
      const reply = paragraphs(report, needsPrompt ? await this.#prompt(message, this.#turn) : undefined);
      this.#remember(turn, { midTurn: false, knowsTopic: true, lastTurnId: turn.id });
      this.#onWake = assignment.onWake;
      this.settings.onAnswered(turn);
      return reply;
    } catch (error) {
      this.#onWake = undefined;
      transcript.endNarration();
      throw await deferIfOutage(error, { ...this.settings, agent: this.agent, resetsAt: this.#resetsAt }, assignment);
    } finally {
      this.#turn = this.#unprompted = this.#resetsAt = this.agent.group.onStderr = undefined;
      const { usage, charged } = this.#meter.take();
      // Saved before it is reported, so that no restart can charge it twice.
      this.#remember(turn, { charged });
      assignment.usage.add(usage);
    }
  }

  /** All that was said for a new session, and for another what it has missed, if it has. */
  async #recall(assignment: Assignment): Promise<Enclosure | undefined> {
    const { knowsTopic, lastTurnId } = this.session;
    if (!knowsTopic) return assignment.history();
    const { previousTurnId } = assignment.turn;
    return lastTurnId && previousTurnId && previousTurnId !== lastTurnId ? assignment.history(lastTurnId) : undefined;
  }

  async #prompt(message: Enclosure, turn: TurnInHand): Promise<string> {
    this.#preamble = undefined;
    const note = await runPrompt({ agent: this.agent, sessionId: this.session.id, meter: this.#meter }, turn, message);
    if (turn.relay?.hasStartedWork) await this.#takeIn((this.#unprompted = new UnpromptedWork(this.#isWorking)), turn);
    return turn.transcript.takeReply(note);
  }

  /** Makes work that the agent began by itself a part of this turn, and sees it out. */
  async #takeIn(work: UnpromptedWork, { assignment, transcript }: TurnInHand): Promise<void> {
    for (const event of work.backlog.splice(0)) transcript.noteEvent(event);
    const isWaiting = (): boolean => this.#openAsks > 0 || transcript.isInToolCall;
    const ending = this.agent.whileAlive((alive) => work.ended(isWaiting, alive));
    await this.agent.orCancel(this.session.id, ending, assignment.signal);
  }

  #hear(event: AgentEvent): void {
    if (event.is === 'working' || event.is === 'idle') this.#isWorking = event.is === 'working';
    if (event.is === 'background') this.#backgroundTasks = event.tasks;
    if (event.is === 'limit') this.#resetsAt = event.resetsAt;
    this.#meter.hear(event);
    if (isWork(event)) this.#turn?.relay?.noteWork();
    if (isToolResult(event)) this.#turn?.relay?.noteToolResult();
    if (this.#turn) this.#turn.transcript.noteEvent(event);
    else (isWork(event) ? this.#wake() : this.#unprompted)?.backlog.push(event);
    this.#unprompted?.notice(event);
  }

  #wake(): UnpromptedWork | undefined {
    if (this.#unprompted || !this.#onWake) return this.#unprompted;
    this.#unprompted = new UnpromptedWork(this.#isWorking);
    this.#onWake();
    return this.#unprompted;
  }

  async #permit(request: RequestPermissionRequest, wanted: AbortSignal): Promise<RequestPermissionOutcome> {
    this.#openAsks++;
    this.#unprompted?.notice();
    try {
      const { assignment, transcript } = this.#turn ?? (await this.#nextTurn(wanted));
      return await new Scope(assignment.signal, wanted).run((waiting) => {
        waiting.throwIfAborted();
        return decidePermission(request, transcript.noteCall(request.toolCall), {
          ...this.settings,
          ask: async (question) => {
            const answer = await assignment.ask(question, waiting);
            if (answer === 'allow') return answer;
            transcript.noteDenial();
            this.#turn?.relay?.noteDenial();
            return answer;
          },
        });
      });
    } finally {
      this.#openAsks--;
      this.#unprompted?.notice();
    }
  }

  /** Nothing is granted between turns: work that holds no lease cannot be stopped. */
  async #nextTurn(wanted: AbortSignal): Promise<TurnInHand> {
    if (!this.#wake()) throw new Error('The agent has had no turn to go on from.');
    const [turn] = await once(this.#turns, 'begun', { signal: wanted });
    return turn;
  }

  #remember({ topic }: Turn, change: Partial<Session>): void {
    this.session = { ...this.session, ...change };
    this.settings.sessions.save(topic.id, this.session);
  }
}
