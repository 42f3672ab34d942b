import pLimit from 'p-limit';
import { DoorsillClient, type Turn } from '../../../src/client/index.js';
import { githubSubjects } from '../../support/forge-subjects.js';
import { Agent } from '../agent.js';
import { ifStatus } from '../errands.js';
import { startLoop } from '../loop.js';
import { pick } from '../plan.js';
import type { Stage } from '../stage.js';

export type Crew = Awaited<ReturnType<typeof gatherCrew>>;

/** What each agent may spend on a topic. */
export const budgetUsd = 10;

/** Managers with loops of their own: a foreman, and under it three seats whose agents come and go. A label leads to each. */
export async function gatherCrew(stage: Stage) {
  const { admin, errands, agents, lead } = stage;
  /** Work that is asked for in it goes to the first seat. */
  const mentionRepo = githubSubjects(stage.github).newRepo();
  const labels = ['Seat 1', 'Seat 2', 'Seat 3'].map((name) => stage.linear.createLabel(name).name);
  const giveBudget = ({ handle }: Agent) =>
    errands.persist(`a budget for ${handle}`, () => admin.setBudget(handle, { perTopicUsd: budgetUsd }));

  async function hire(handle: string, parent: string): Promise<Agent> {
    const what = `${handle} to be added`;
    // A conflict means that an earlier try was made, and its answer lost.
    const added = await errands.persist(what, () => admin.addAgent({ handle, parent })).catch(ifStatus(409));
    const { token } = added ?? (await errands.persist(what, () => admin.rotateToken(handle)));
    const agent = new Agent(stage, handle).setToken(token);
    await giveBudget(agent);
    agents.push(agent);
    return agent;
  }

  const seats: Agent[] = [];
  let hires = 0;
  async function fillSeat(seat: number): Promise<void> {
    const agent = (seats[seat] = await hire(`hand-${(hires += 1)}`, 'foreman'));
    startLoop(agent, stage.mind, errands.signal);
    const rules = [
      { kind: 'label', name: labels[seat]! },
      ...(seat ? [] : [{ kind: 'repository', name: mentionRepo }]),
    ];
    for (const rule of rules as { kind: 'label' | 'repository'; name: string }[])
      await errands.persist(`the rule for ${rule.name}`, () => admin.setRoute({ ...rule, to: agent.handle }));
  }

  await giveBudget(lead);
  const foreman = await hire('foreman', lead.handle);
  startLoop(foreman, stage.mind, errands.signal);
  for (const seat of labels.keys()) await fillSeat(seat);
  const oneRemoval = pLimit(1);

  return {
    foreman,
    seats,
    labels,
    mentionRepo,
    hire,
    person: new DoorsillClient(stage.deployment.url, (await admin.addUser({ handle: 'ann' })).token),
    named: (handle: string): Agent => agents.find((agent) => agent.handle === handle)!,
    /** Another agent that could take the topic. The lead's runner serves no repository. */
    successor({ work }: Turn, from: string, share: number): Agent {
      const able = [foreman, ...seats, ...(work?.repos.length ? [] : [lead])];
      const others = able.filter(({ handle, isRemoved }) => handle !== from && !isRemoved);
      return pick(others, share) ?? foreman;
    },
    /** Removes the agent of a seat, and puts a new one there. */
    replace: (seat: number) =>
      oneRemoval(async () => {
        const agent = Object.assign(seats[seat]!, { isLeaving: true });
        await errands.persist(`${agent.handle} to go`, () => admin.removeAgent(agent.handle)).catch(ifStatus(400, 404));
        agent.isRemoved = true;
        await fillSeat(seat);
      }),
  };
}
