import { join } from 'node:path';
import type { Turn } from '../client/index.js';
import type { StoredFile } from '../platform/shared/files.js';
import { askPerson } from './ask-person.js';
import type { Conversations, OpenConversation } from './conversations.js';
import { type Driver, folders, type TurnRecords } from './driver.js';
import { type Enclosure, receiveFiles } from './files-in.js';
import { sendFiles } from './files-out.js';
import type { Preparing } from './repo-workspace.js';
import { type Scope, unlessAborted } from './scope.js';
import type { ServerLink } from './server-link.js';
import { secureSite } from './site.js';
import { paragraphs } from './text.js';
import { TurnClock } from './turn-clock.js';
import { aboutOutput, isSameSetting, type Prepared } from './workspaces.js';

export interface Answering {
  link: ServerLink;
  driver: Driver;
  prepare(this: void, preparing: Preparing): Promise<Prepared>;
  conversations: Conversations;
  timeLimitSeconds: number;
  /** Told of the last turn of an agent that has begun work by itself. */
  onWake: (turn: Turn) => void;
}

export interface TurnToWork extends Turn {
  isContinuation?: true;
}

/** Looks at the topic's worktrees, puts the turn to its agent, and resolves with the reply. The time limit covers it all. */
export function answerTurn(
  { link, driver, prepare, conversations, timeLimitSeconds, onWake }: Answering,
  turn: TurnToWork,
  records: TurnRecords,
  scope: Scope,
): Promise<string> {
  const { topic, attempt } = turn;
  const { signal } = scope;
  const { log } = records;
  const clock = new TurnClock(timeLimitSeconds, () =>
    scope.abort(new Error(`The agent ran past its time limit of ${timeLimitSeconds} s, which --time-limit sets.`)),
  );

  async function ready(warm: OpenConversation | undefined): Promise<OpenConversation & Prepared> {
    signal.throwIfAborted();
    // The agent is in the middle of this work, so it goes on as it is.
    if (warm?.conversation.isAwake && turn.isContinuation)
      return { ...warm, about: '', warnings: [], onHeard: () => undefined };
    const agent = warm ? (warm.conversation.hasBackgroundWork ? 'busy' : 'idle') : 'cold';
    const prepared = await prepare({ turn, agent, log, signal });
    const { workspace } = prepared;
    if (warm && isSameSetting(warm.workspace, workspace)) return { ...warm, ...prepared };
    await warm?.conversation.close();
    return { ...prepared, conversation: await driver.open({ topic, workspace, attempt, log, signal }) };
  }

  async function work({
    conversation,
    workspace,
    about,
    warnings,
    onHeard,
  }: OpenConversation & Prepared): Promise<string> {
    async function enclose(text: string | null, stored: StoredFile[] = []): Promise<Enclosure> {
      const received = await receiveFiles(link, join(workspace.folder, folders.received), stored, signal);
      return { ...received, text: paragraphs(text, received.text) };
    }
    records.steering.enclose = enclose;
    const reply = await conversation.answer({
      ...records,
      turn,
      workspace,
      prompt: await enclose(paragraphs(about, turn.prompt, aboutOutput(workspace)), turn.files),
      signal,
      isContinuation: turn.isContinuation === true,
      onWake: () => onWake(turn),
      async history(after) {
        const { history, files } = await link.persist(signal, (api, attemptSignal) =>
          api.recall(turn.id, after, attemptSignal),
        );
        return enclose(
          history,
          files?.filter(({ id }) => !turn.files?.some((file) => file.id === id)),
        );
      },
      ask: (question, waiting) => clock.pausedFor(() => askPerson(link, turn.id, question, waiting)),
    });
    clock.stop();
    onHeard();
    const secured = await secureSite(workspace.site);
    const [answer, notes] = [
      await sendFiles(link, workspace, reply.trim(), signal),
      paragraphs(...warnings, ...secured),
    ];
    if (!turn.work?.isPublic || !notes) return paragraphs(answer, notes);
    // They tell of this machine, so they stay in the topic.
    await link.tryOnce((api, inTime) => unlessAborted(api.postMessage(topic.id, link.withoutToken(notes)), inTime));
    return answer;
  }

  return conversations.use(topic.id, ready, work).finally(() => clock.stop());
}
