import { githubSubjects } from '../../support/forge-subjects.js';
import type { Order } from '../agent.js';
import type { Evidence } from '../evidence.js';
import type { Dice } from '../plan.js';
import type { OnGitHub } from './github.js';
import type { Scene } from './scene.js';

/** A topic gets a pull request of its own, on which a person comments. It stays open, gets a mention, or is merged. */
export function pullRequestStories(scene: Scene, { comment, mentionOn, unsubscribe }: OnGitHub) {
  const { github, errands, crew, send } = scene;
  const repo = githubSubjects(github).newRepo();
  /** The topics that are to hear of each branch's pull request. */
  const topicIds = new Map<string | undefined, string>();
  let branches = 0;

  async function tell(dice: Dice, openedBy: 'agent' | 'person'): Promise<boolean> {
    const head = `work-${(branches += 1)}`;
    github.pushBranch(repo, head);
    const order: Order = {
      obey: ({ agent: { client }, turn: { topic } }) =>
        openedBy === 'agent'
          ? client.useTool('create_pull_request', { repo, head, title: head, requestId: head }, topic.id)
          : client.registerBranch(topic.id, repo, head),
    };
    const { sessionId, topic, resumed, obeyed } = await scene.commission(order, dice);
    topicIds.set(head, topic.id);
    // A stopped topic holds its notifications, and tells Linear nothing.
    if (resumed) await scene.heard(resumed);
    let opening = Promise.resolve(true);
    if (openedBy === 'person') {
      await obeyed();
      opening = send(github.openPullRequest(repo, { branch: head }).webhooks, dice());
    }
    const find = () => github.artifacts(repo).find(({ branch }) => branch === head);
    const pull = await errands.until(`a pull request from ${head}`, find, 300);
    const said = comment(pull, dice);
    // A pull request whose opening was lost is nobody's until a sweep finds it.
    if (!(await opening)) said.isAccepted = false;
    const offer = await scene.heard(said);

    const end = dice();
    if (end > 0.6) return scene.race(offer, dice).then(() => true);
    if (end > 0.4) return mentionOn(pull, dice);
    if (end > 0.2) topicIds.delete(head);
    await Promise.all([
      scene.race(offer, dice),
      errands.sleep(dice() * 500).then(async () => {
        if (end > 0.2) await unsubscribe(topic.id);
        await send(github.merge(pull), dice());
      }),
    ]);
    return errands.until(`Linear to hear that ${head} is merged`, () => scene.shows(sessionId, /Merged/), 300);
  }

  async function evidence(): Promise<Partial<Evidence>> {
    const ownPulls: Evidence['ownPulls'] = [];
    for (const { branch, number, state } of github.artifacts(repo)) {
      const [topicId, name] = [topicIds.get(branch), `${repo}#${number}`];
      if (!topicId || state !== 'open') continue;
      const [topic, context] = await Promise.all([crew.person.getTopic(topicId), crew.person.getContext(topicId)]);
      const id = context.pullRequests.find((pull) => pull.name === name)?.subscriptionId;
      ownPulls.push({
        name,
        topicAgent: topic.agent,
        listener: context.subscriptions.find((one) => one.id === id)?.agent,
      });
    }
    return { ownPulls };
  }

  return {
    stories: {
      'pull request': (dice: Dice) => tell(dice, 'agent'),
      'linked pull request': (dice: Dice) => tell(dice, 'person'),
    },
    evidence,
  };
}
