import type { StopReason } from '@agentclientprotocol/sdk';
import type { Turn } from '../client/index.js';
import type { AcpAgent, AcpListener } from './acp-agent.js';
import { decidePermission } from './acp-permissions.js';
import type { Session, Sessions } from './acp-sessions.js';
import { Transcript } from './acp-transcript.js';
import type { Assignment, Conversation } from './driver.js';
import type { ToolKind } from './options.js';
import { Scope, unlessAborted } from './scope.js';
import { paragraphs } from './text.js';

/** These complete the turn: another attempt would meet the same limit, or get round one that the operator set. */
const earlyStops: Partial<Record<StopReason, string>> = {
  max_tokens: '_The agent stopped at its limit on tokens. Send a message to have it go on._',
  max_turn_requests: '_The agent stopped at its limit on model requests. Send a message to have it go on._',
  refusal: '_The agent refused to go on._',
};

export interface AcpSettings {
  sessions: Sessions;
  allow: readonly ToolKind[];
  onAnswered(turn: Turn): void;
}

/** One topic's session, in an agent process of its own. */
export class AcpConversation implements Conversation {
  constructor(
    private readonly agent: AcpAgent,
    private session: Session,
    private readonly settings: AcpSettings,
  ) {}

  get alive(): boolean {
    return this.agent.alive;
  }

  close(): Promise<void> {
    return this.agent.close();
  }

  async answer(assignment: Assignment): Promise<string> {
    const { turn, log, signal } = assignment;
    const history = this.session.knowsTopic ? null : await assignment.history();
    // Each part opens with our own words. An agent would run a leading `/` as a command.
    const text = paragraphs(history, aboutLastTurn(this.session, turn), assignment.prompt);
    signal.throwIfAborted();
    this.#remember(turn, { midTurn: true, itemIds: turn.items.map(({ id }) => id) });

    const transcript = new Transcript(log);
    this.agent.listener = this.#listen(assignment, transcript);
    this.agent.group.onStderr = (printed) => log.write('output', printed);
    try {
      const stopReason = await this.#prompt(text, signal);
      if (stopReason === 'cancelled') throw new Error('The agent cancelled the turn by itself.');
      this.#remember(turn, { midTurn: false, knowsTopic: true });
      this.settings.onAnswered(turn);
      return paragraphs(transcript.reply.trim(), earlyStops[stopReason]);
    } catch (error) {
      transcript.endNarration();
      throw error;
    } finally {
      this.agent.listener = this.agent.group.onStderr = undefined;
    }
  }

  async #prompt(text: string, signal: AbortSignal): Promise<StopReason> {
    const sessionId = this.session.id;
    const unending = new AbortController().signal;
    const prompting = this.agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }, unending);
    try {
      return (await unlessAborted(prompting, signal)).stopReason;
    } catch (error) {
      if (signal.aborted) await this.agent.cancel(sessionId, prompting);
      throw error;
    }
  }

  #listen(assignment: Assignment, transcript: Transcript): AcpListener {
    return {
      onUpdate: ({ sessionId, update }) => {
        if (sessionId === this.session.id) transcript.hear(update);
      },
      onPermission: (request, wanted) =>
        new Scope(assignment.signal, wanted)
          .run((waiting) => {
            waiting.throwIfAborted();
            return decidePermission(request, transcript.noteCall(request.toolCall), {
              allow: this.settings.allow,
              ask: (question) => assignment.ask(question, waiting),
            });
          })
          // An agent cannot stop while a request is unanswered.
          .catch(() => ({ outcome: 'cancelled' })),
    };
  }

  #remember({ topic }: Turn, change: Partial<Session>): void {
    this.session = { ...this.session, ...change };
    this.settings.sessions.save(topic.id, this.session);
  }
}

/** A prompt can survive in a session whose turn was killed, and a released turn comes back as a first attempt. */
function aboutLastTurn({ itemIds, midTurn }: Session, { items }: Turn): string | undefined {
  if (items.some(({ id }) => itemIds.includes(id))) {
    return 'This is a redelivery: you may have seen some of it in a turn that was cut short. Do not do anything twice.';
  }
  return midTurn
    ? 'Your last turn was cut short. Take up its work again only if what follows calls for it.'
    : undefined;
}
