import pLimit, { type LimitFunction } from 'p-limit';
import { DoorsillClient } from '../../../src/client/index.js';
import type { Agent } from '../agent.js';
import { ifStatus } from '../errands.js';
import type { Evidence, Offer } from '../evidence.js';
import type { Dice } from '../plan.js';
import type { Stage } from '../stage.js';
import type { Crew } from './crew.js';

/** For `catch`: an agent that is being removed may be gone already. */
const unlessLeaving = (agent: Agent) => (error: unknown) => ifStatus(...(agent.isLeaving ? [400, 404] : []))(error);

/** What people do to an agent or its topic in the middle of a turn. Each resolves with whether it took place. */
export function upheavals(stage: Stage, crew: Crew) {
  const { admin, errands } = stage;
  const [tries, pauses]: [Evidence['tries'], Evidence['pauses']] = [[], []];
  /** Topics that someone has begun to hand off. */
  const moved = new Set<string>();
  const limits = new Map<string, LimitFunction>();
  const oneAtATime = (key: string) => limits.get(key) ?? limits.set(key, pLimit(1)).get(key)!;

  /** Nothing, if the agent has lost the topic or its token meanwhile, or is gone. */
  const topicToken = (agent: Agent, topicId: string) =>
    errands.persist('a topic token', () => agent.client.topicToken(topicId)).catch(ifStatus(401, 403, 404));

  async function tryEnded(what: string, ...tokens: (string | undefined)[]): Promise<void> {
    for (const token of tokens.filter(Boolean)) {
      const client = new DoorsillClient(stage.deployment.url, token);
      tries.push({ what, isRefused: !(await errands.persist(what, () => client.me()).catch(ifStatus(401))) });
    }
  }

  async function handOff({ offered, agent: from }: Offer, dice: Dice): Promise<boolean> {
    const { id, name } = offered.topic;
    const [to, token] = [crew.successor(offered, from, dice()), await topicToken(crew.named(from), id)];
    moved.add(id);
    const done = await errands
      .persist(`the hand-off of ${name}`, () => crew.person.handOff(id, to.handle))
      .catch(unlessLeaving(to));
    if (done && to.handle !== from) await tryEnded(`a token of ${name} after its hand-off`, token);
    return done !== undefined;
  }

  /** Of the turn's agent if it has a seat, and else of another. */
  async function removal({ offered, agent: handle }: Offer, dice: Dice): Promise<boolean> {
    const own = crew.seats.findIndex((agent) => agent.handle === handle);
    const seat = own >= 0 ? own : Math.floor(dice() * crew.seats.length);
    const agent = crew.seats[seat]!;
    const ofTopic = await topicToken(agent, offered.topic.id);
    await crew.replace(seat);
    await tryEnded(`a token of ${agent.handle} after its removal`, agent.token, ofTopic);
    return true;
  }

  /** It ends a runner and every turn that it holds, so the lead is mostly spared. */
  function rotation({ offered, agent: working }: Offer, dice: Dice): Promise<boolean> {
    const handle = working === stage.lead.handle && dice() < 0.8 ? crew.foreman.handle : working;
    return oneAtATime(`token of ${handle}`)(async () => {
      const agent = crew.named(handle);
      const old = [agent.token, await topicToken(agent, offered.topic.id)];
      const what = `a new token for ${handle}`;
      const fresh = await errands.persist(what, () => admin.rotateToken(handle)).catch(unlessLeaving(agent));
      if (fresh) agent.setToken(fresh.token);
      await tryEnded(`a token of ${handle} after its rotation`, ...old);
      return fresh !== undefined;
    });
  }

  const pause = ({ agent: handle }: Pick<Offer, 'agent'>, dice: Dice) =>
    oneAtATime(`pause of ${handle}`)(async () => {
      const [agent, reason] = [crew.named(handle), 'Moving to a new machine.'];
      await errands.persist(`${handle} to pause`, () => admin.pauseAgent(handle, reason)).catch(unlessLeaving(agent));
      const waits = await errands.persist('the list of waits', () => admin.listWaits({ kind: 'paused' }));
      if (agent.isLeaving) return false;
      pauses.push({ agent: handle, isShown: waits.some((wait) => wait.agent === handle && wait.reason === reason) });
      await errands.sleep(dice() * 3000);
      await errands.persist(`${handle} to resume`, () => admin.resumeAgent(handle)).catch(unlessLeaving(agent));
      return true;
    });

  return { handOff, removal, rotation, pause, moved, tries, pauses };
}
