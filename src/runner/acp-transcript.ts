import type { ContentBlock, ContentChunk, PlanEntry, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { type KnownCall, withUpdate } from './acp-tool-call.js';
import { cut, replyLimit } from './text.js';
import type { TurnLog } from './turn-log.js';

const stepStatuses = { pending: 'pending', in_progress: 'inProgress', completed: 'completed' } as const;

/** Sorts one turn's updates into its reply and its log. A message is narration once a tool call or another follows. */
export class Transcript {
  readonly #log: TurnLog;
  readonly #calls = new Map<string, KnownCall & { key: string }>();
  #message = '';
  #messageId: string | undefined;
  #messageIsOver = false;

  constructor(log: TurnLog) {
    this.#log = log;
  }

  get reply(): string {
    return this.#message;
  }

  hear(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return this.#say(update);
      case 'agent_thought_chunk':
        return this.#log.write('reasoning', textOf(update.content));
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
    if (!known) this.endNarration();
    // The agent's own IDs may be of any length and alphabet.
    const call = { ...withUpdate(known, update), key: known?.key ?? `tool-${this.#calls.size + 1}` };
    this.#calls.set(update.toolCallId, call);
    this.#log.put({ key: call.key, ...call.shown });
    return call;
  }

  /** What has been said so far is not the reply. */
  endNarration(): void {
    if (this.#message.trim()) this.#log.write('narration', this.#message);
    this.#log.endPassages();
    this.#message = '';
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
    // It stays the reply if no other follows: some agents tick off their last step after they have answered.
    this.#messageIsOver = this.#message !== '';
    const steps = entries
      .slice(0, 200)
      .map(({ content, status }) => ({ content: cut(content, 1000), status: stepStatuses[status] }));
    this.#log.put({ key: 'plan', kind: 'plan', steps });
  }
}

function textOf(content: ContentBlock): string {
  if (content.type === 'resource_link') return `[${content.name}](${content.uri})`;
  return content.type === 'text' ? content.text : '';
}
