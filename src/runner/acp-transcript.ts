import type { ContentBlock, ContentChunk, PlanEntry, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { type KnownCall, withOutput, withUpdate } from './acp-tool-call.js';
import type { AgentEvent, KnownAgent } from './agents/known-agent.js';
import { cut, paragraphs, replyLimit } from './text.js';
import type { TurnLog } from './turn-log.js';

const stoppedAtDenial = '_The agent stopped when its tool call was denied. Send a message to say how to go on._';
const lostWords = "_Some of what the agent said could not be read. The turn's log has it as it came._";
const stepStatuses = { pending: 'pending', in_progress: 'inProgress', completed: 'completed' } as const;

/** The agent said that its work failed, and gave no sign of why. */
export class ReportedFailure extends Error {}

/** Sorts one turn's events into its reply and its log. The reply is the last message, and the others are narration. */
export class Transcript {
  readonly #calls = new Map<string, KnownCall & { key: string }>();
  #message = '';
  #messageId: string | undefined;
  #messageIsOver = false;
  /** The reply, if the agent says no more: some make one last tool call after they have answered. */
  #lastNarration = '';
  #lastCallId: string | undefined;
  #failure: { cause?: string } | undefined;
  #isAtDenial = false;
  #hasLostWords = false;

  constructor(
    private readonly log: Pick<TurnLog, 'write' | 'put' | 'endPassages'>,
    private readonly agent?: KnownAgent,
  ) {}

  get reply(): string {
    return this.#message.trim() || this.#lastNarration.trim();
  }

  /** The last thing that the agent did was to begin a call that has not ended. */
  get isInToolCall(): boolean {
    const status = this.#calls.get(this.#lastCallId ?? '')?.shown.status;
    return this.#message === '' && (status === 'pending' || status === 'inProgress');
  }

  /** A call was denied, and the agent has done nothing since. Some agents end their turn there, without a word. */
  get isAtDenial(): boolean {
    return this.#isAtDenial && this.#message.trim() === '';
  }

  noteDenial(): void {
    this.#isAtDenial = true;
  }

  /** The reply to the work so far, followed by `note`. Throws if that work failed, or if there was none. */
  takeReply(note?: string): string {
    if (this.#failure) {
      throw new ReportedFailure(
        paragraphs('The agent reported an error.', this.#failure.cause ?? this.#message.trim()),
      );
    }
    const reply = paragraphs(
      this.reply,
      this.#hasLostWords ? lostWords : undefined,
      note ?? (this.isAtDenial ? stoppedAtDenial : undefined),
    );
    if (reply === '' && this.#lastCallId === undefined) {
      throw new Error('The agent ended its turn with no message and no tool call. Its model may have failed.');
    }
    this.#message = this.#lastNarration = '';
    this.#lastCallId = undefined;
    this.#isAtDenial = this.#hasLostWords = false;
    return reply;
  }

  noteEvent(event: AgentEvent): void {
    if (event.is === 'update') this.hear(event.update);
    else if (event.is === 'notice') this.log.write('output', `${event.text.trim()}\n`);
    else if (event.is === 'unread') this.#noteUnread(event.line);
    else if (event.is === 'tool-output') this.#addOutput(event.toolCallId, event.text);
    else if (event.is === 'failure') this.#failure = event;
  }

  hear(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return this.#say(update);
      case 'agent_thought_chunk':
        return this.log.write('reasoning', textOf(update.content));
      case 'tool_call':
      case 'tool_call_update':
        return void this.noteCall(update);
      case 'plan':
        return this.#plan(update.entries);
      default:
        return undefined;
    }
  }

  noteCall(update: ToolCallUpdate): KnownCall {
    const known = this.#calls.get(update.toolCallId);
    if (!known) {
      this.endNarration();
      this.#lastCallId = update.toolCallId;
      this.#isAtDenial = false;
    }
    return this.#keep(update.toolCallId, withUpdate(known, update, this.agent));
  }

  /** Logs what has been said so far. */
  endNarration(): void {
    if (this.#message.trim()) {
      this.log.write('narration', this.#message);
      this.#lastNarration = this.#message;
    }
    this.log.endPassages();
    this.#message = '';
  }

  #noteUnread(line: string): void {
    this.log.write('output', `The runner could not read this line: ${cut(line, 2000)}\n`);
    this.#hasLostWords ||= line.includes('agent_message_chunk');
  }

  #addOutput(toolCallId: string, text: string): void {
    const known = this.#calls.get(toolCallId);
    if (known) this.#keep(toolCallId, withOutput(known, text));
  }

  #keep(toolCallId: string, call: KnownCall): KnownCall {
    // The agent's own IDs may be of any length and alphabet.
    const key = this.#calls.get(toolCallId)?.key ?? `tool-${this.#calls.size + 1}`;
    this.#calls.set(toolCallId, { ...call, key });
    this.log.put({ key, ...call.shown });
    return call;
  }

  #say({ content, messageId, _meta: meta }: ContentChunk): void {
    // Gemini CLI starts its message again when the model's stream breaks.
    if (meta?.reset === true) this.#message = '';
    if (this.#messageIsOver || (messageId && this.#messageId && messageId !== this.#messageId)) this.endNarration();
    this.#messageIsOver = false;
    this.#messageId = messageId ?? this.#messageId;
    if (this.#message.length <= replyLimit) this.#message += textOf(content);
  }

  #plan(entries: PlanEntry[]): void {
    this.#messageIsOver = this.#message !== '';
    const steps = entries
      .slice(0, 200)
      .map(({ content, status }) => ({ content: cut(content, 1000), status: stepStatuses[status] }));
    this.log.put({ key: 'plan', kind: 'plan', steps });
  }
}

function textOf(content: ContentBlock): string {
  if (content.type === 'resource_link') return `[${content.name}](${content.uri})`;
  return content.type === 'text' ? content.text : '';
}
