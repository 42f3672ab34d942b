import type { ArtifactView } from '../../../src/stand-ins/github/stand-in.js';
import { githubSubjects, requestFor } from '../../support/forge-subjects.js';
import { ifStatus } from '../errands.js';
import type { Evidence, Said } from '../evidence.js';
import { type Dice, pick } from '../plan.js';
import type { Scene, Story } from './scene.js';

export type OnGitHub = ReturnType<typeof onGitHub>;

/** Mentions on GitHub, and subscriptions that come and go. */
export function onGitHub(scene: Scene) {
  const { github, errands, crew, say, send } = scene;
  const { newRepo, newIssue } = githubSubjects(github);
  const repo = newRepo();
  const mentions: { marker: string; on: ArtifactView }[] = [];

  function comment(on: ArtifactView, dice: Dice, fields?: Partial<Said>): Said {
    const said = say('comment', fields);
    void send(github.comment(on, said.text), dice());
    return said;
  }

  async function mentionOn(on: ArtifactView, dice: Dice): Promise<true> {
    const said = say('mention');
    mentions.push({ marker: said.marker, on });
    void send(github.comment(on, scene.courier.mention + said.text), dice());
    await scene.race(await scene.heard(said), dice);
    return true;
  }

  /** Whichever agent has the topic by now ends its subscriptions. */
  function unsubscribe(topicId: string): Promise<unknown> {
    const what = `the subscriptions of topic ${topicId} to end`;
    return errands.until(what, async () => {
      const { subscriptions } = await errands.persist(what, () => crew.person.getContext(topicId));
      for (const { id, agent } of subscriptions)
        await errands.persist(what, () => crew.named(agent).client.unsubscribe(id)).catch(ifStatus(401, 403, 404));
      return subscriptions.length === 0;
    });
  }

  /** A comment comes before the agent unsubscribes, one while it does, and one after. */
  const unsubscribing: Story = async (dice) => {
    const [issue, agent] = [newIssue(repo), pick([scene.lead, ...crew.seats], dice())];
    const what = `a subscription to ${issue.url}`;
    const subscribe = () => (agent.isRemoved ? crew.foreman : agent).client.subscribe(requestFor(issue));
    const { topicId } = await errands.until(
      what,
      () => errands.persist(what, subscribe).catch(ifStatus(401, 403, 404)),
      500,
    );
    const offer = await scene.heard(comment(issue, dice));
    comment(issue, dice, { isHeard: 'perhaps' });
    await Promise.all([scene.race(offer, dice), errands.sleep(dice() * 500).then(() => unsubscribe(topicId))]);
    comment(issue, dice, { isHeard: 'never' });
    return true;
  };
  const mention: Story = (dice) => mentionOn(newIssue(crew.mentionRepo), dice);

  function evidence(): Partial<Evidence> {
    const repliesOn = (on: ArtifactView) =>
      github.artifact(on).comments.flatMap(({ author, body }) => (author === github.logins.app ? body : []));
    return { threads: mentions.map(({ marker, on }) => ({ marker, replies: repliesOn(on) })) };
  }

  return { stories: { mention, unsubscribing }, evidence, comment, mentionOn, unsubscribe };
}
