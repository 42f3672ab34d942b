import type { Issue } from '../../../src/stand-ins/linear/stand-in.js';
import type { Evidence } from '../evidence.js';
import { type Dice, pick } from '../plan.js';
import type { Scene, Story } from './scene.js';

export const epicLabel = 'Epic';

/** An epic of three sub-issues, of which one blocks the others. A person completes each when its agent has answered. */
export function epicStories(scene: Scene) {
  const { linear, errands, traffic, send } = scene;
  const subIssues: Issue[] = [];
  const early = new Set<Issue>();

  async function seeThrough(issue: Issue, blocked: Issue[], dice: Dice): Promise<void> {
    const { identifier } = issue;
    const sessionId = await errands.until(`${identifier} to be started`, () => linear.sessionIds(issue)[0], 300);
    scene.sessionIds.push(sessionId);
    const findTurn = () => [...traffic.offers.values()].findLast(({ offered }) => offered.topic.name === identifier);
    await scene.race(await errands.until(`a turn in ${identifier}`, findTurn, 200), dice);
    await errands.until(`an answer in ${identifier}`, () => scene.shows(sessionId, /Heard/), 300);
    for (const other of blocked) if (linear.sessionIds(other).length > 0) early.add(other);
    await send([linear.updateIssue(issue, { state: 'Done' })], dice());
  }

  const epic: Story = async (dice) => {
    const parent = linear.createIssue({ labels: [epicLabel] });
    const add = () => linear.createIssue({ parent, labels: [pick(scene.crew.labels, dice())] });
    const [first, rest] = [add(), [add(), add()]];
    for (const issue of rest) linear.relate(first, 'blocks', issue);
    subIssues.push(first, ...rest);
    void send([scene.delegate(parent)], dice());
    await seeThrough(first, rest, dice);
    await Promise.all(rest.map((issue) => seeThrough(issue, [], dice)));
    return true;
  };

  const evidence = (): Partial<Evidence> => ({
    subIssues: subIssues.map((issue) => ({
      name: issue.identifier,
      sessions: linear.sessionIds(issue).length,
      isEarly: early.has(issue),
    })),
  });
  return { stories: { epic }, evidence };
}
