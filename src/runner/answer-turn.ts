import type { Turn } from '../client/index.js';
import { askPerson } from './ask-person.js';
import type { Conversations, OpenConversation } from './conversations.js';
import type { Driver, Workspace } from './driver.js';
import type { Scope } from './scope.js';
import type { ServerLink } from './server-link.js';
import { paragraphs } from './text.js';
import { TurnClock } from './turn-clock.js';
import type { TurnLog } from './turn-log.js';
import type { Workspaces } from './workspaces.js';

export interface Answering {
  link: ServerLink;
  driver: Driver;
  workspaces: Workspaces;
  conversations: Conversations;
  timeLimitSeconds: number;
}

/** Puts a turn to its topic's agent, and resolves with the reply. With a warm agent, no request or git comes first. */
export function answerTurn(
  { link, driver, workspaces, conversations, timeLimitSeconds }: Answering,
  turn: Turn,
  log: TurnLog,
  scope: Scope,
): Promise<string> {
  const { topic, attempt } = turn;
  const { signal } = scope;

  async function open(): Promise<OpenConversation> {
    signal.throwIfAborted();
    const workspace = await workspaces.prepare(topic, signal);
    return { workspace, conversation: await driver.open({ topic, workspace, attempt, log, signal }) };
  }

  async function work({ conversation, workspace }: OpenConversation): Promise<string> {
    const clock = new TurnClock(timeLimitSeconds, () =>
      scope.abort(new Error(`The agent ran past its time limit of ${timeLimitSeconds} s, which --time-limit sets.`)),
    );
    try {
      return await conversation.answer({
        turn,
        prompt: paragraphs(aboutWorkspace(workspace), turn.prompt),
        log,
        signal,
        history: () => link.persist(signal, (api, attemptSignal) => api.turnHistory(turn.id, attemptSignal)),
        ask: (question, waiting) => clock.pausedFor(() => askPerson(link, turn.id, question, waiting)),
      });
    } finally {
      clock.stop();
    }
  }

  return conversations.use(topic.id, open, work);
}

function aboutWorkspace({ git }: Workspace): string | undefined {
  if (!git) return undefined;
  return (
    `Your working directory is this topic's own git worktree of ${git.repo}, on the branch ${git.branch}, ` +
    `whose base is ${git.base}. To propose a change, commit it there, run \`git push -u origin ${git.branch}\`, ` +
    "and open a pull request with Doorsill's create_pull_request tool. Its checks and reviews then come to you here. " +
    'A person merges it.'
  );
}
