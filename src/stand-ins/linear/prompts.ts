import { randomUUID } from 'node:crypto';
import type { Outbox } from './outbox.js';
import type { Entry, Session, User } from './records.js';
import { sessionPrompted, type SessionWebhook } from './session-webhooks.js';
import { currentStatus, replyInThread } from './sessions.js';
import type { Workspace } from './workspace.js';

interface NewPrompt {
  body: string;
  user: User;
  signal?: 'stop' | undefined;
}

/** What people say in a session, and the follow-ups that Linear holds back while it is active. */
export class Prompts {
  readonly #holding = new Set<Session>();
  readonly #workspace: Workspace;
  readonly #outbox: Outbox;

  constructor(workspace: Workspace, outbox: Outbox) {
    this.#workspace = workspace;
    this.#outbox = outbox;
  }

  /** Passes anything held. The session is then no longer active, so that follows through the outbox. */
  send(session: Session, prompt: NewPrompt): SessionWebhook {
    const entry = this.#write(session, prompt);
    session.status = prompt.signal ? 'stopping' : 'pending';
    const webhook = this.#enter(session, entry);
    this.releaseDue();
    return webhook;
  }

  followUp(session: Session, prompt: NewPrompt): Entry {
    this.releaseDue();
    const entry = this.#write(session, prompt);
    entry.queued = currentStatus(session) === 'active';
    if (entry.queued) {
      this.#holding.add(session);
    } else {
      session.status = 'pending';
      this.#outbox.add(this.#enter(session, entry));
    }
    return entry;
  }

  /** Releases, oldest first, all that is held by sessions that are no longer active. */
  releaseDue(): void {
    for (const session of this.#holding) {
      if (currentStatus(session) === 'active') continue;
      this.#holding.delete(session);
      // What was written before a stop does not undo it.
      if (session.status !== 'stopping') session.status = 'pending';
      const held = session.timeline.filter((entry) => entry.queued);
      this.#outbox.add(...held.map((entry) => this.#release(session, entry)));
    }
  }

  #write(session: Session, { body, user, signal }: NewPrompt): Entry {
    const activity = { id: randomUUID(), content: { type: 'prompt', body }, signal: signal ?? null };
    const entry = { activity, user, sourceComment: null, queued: false, sentAt: null, ...this.#workspace.stamps() };
    session.timeline.push(entry);
    return entry;
  }

  #release(session: Session, entry: Entry): SessionWebhook {
    entry.queued = false;
    entry.sentAt = entry.updatedAt = this.#workspace.tick();
    return this.#enter(session, entry);
  }

  #enter(session: Session, entry: Entry): SessionWebhook {
    const { signal, content } = entry.activity;
    if (!signal) entry.sourceComment = replyInThread(this.#workspace, session, entry.user, content.body ?? '');
    // The session's `updatedAt` stays, so a reader that watches only that misses the prompt.
    return sessionPrompted(this.#workspace, session, entry);
  }
}
