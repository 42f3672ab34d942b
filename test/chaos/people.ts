import type { Cluster } from './cluster.js';
import { courier } from './courier.js';
import { everydayWork } from './everyday.js';
import { type Evidence, noEvidence } from './evidence.js';
import type { Roll } from './plan.js';
import { setStage } from './stage.js';
import { prepareStories } from './stories/index.js';

export type People = Awaited<ReturnType<typeof gatherPeople>>;

export interface Habits {
  /** Whether webhooks are dropped, repeated and delayed. */
  isUnreliable: boolean;
  /** Every so many events, one begins a story. With 0 there are none, and any release can take part. */
  storyEvery: number;
  hasSweeps?: boolean;
}

/** People at work in the stand-ins and in Doorsill, and the agents that serve them. */
export async function gatherPeople(cluster: Cluster, { isUnreliable, storyEvery, hasSweeps = true }: Habits) {
  const stage = await setStage(cluster, courier(cluster.deployment, isUnreliable));
  const everyday = await everydayWork(stage, hasSweeps);
  const stories = storyEvery > 0 ? await prepareStories(stage) : undefined;
  let events = 0;

  return {
    stage,
    everyday,
    stories,
    act: (roll: Roll) => (stories && (events += 1) % storyEvery === 0 ? stories.act(roll) : everyday.act(roll)),
    async evidence(): Promise<Evidence> {
      // An errand that ends meanwhile can change what was read before.
      const awaited = cluster.errands.open;
      const parts = [await stories?.evidence(), await everyday.evidence(), await stage.evidence()];
      const evidence: Evidence = Object.assign(noEvidence(), ...parts);
      return { ...evidence, awaited: [...new Set([...evidence.awaited, ...awaited])] };
    },
  };
}
