import type { Evidence, Offer } from '../evidence.js';
import type { Fault } from '../faults.js';
import { calm, deckOf, type Dice, diceOf, pick, type Roll } from '../plan.js';
import type { Stage } from '../stage.js';
import { ask, handOffByAgent, steer } from './conversations.js';
import { epicLabel, epicStories } from './epic.js';
import { onGitHub } from './github.js';
import { pullRequestStories } from './pull-requests.js';
import { sandboxStories } from './sandbox.js';
import { setScene, type Story } from './scene.js';
import { waitStories } from './waits.js';

export const storySettings = {
  GITHUB_TRIGGERS: 'mentions',
  LINEAR_EPIC_LABEL: epicLabel,
  LINEAR_BLOCKERS: 'wait',
  DOORSILL_NOTICE_SECONDS: '1',
};

/** Every story comes once, in a shuffled order, before any comes again. They run side by side. */
export async function prepareStories(stage: Stage) {
  const { errands, traffic } = stage;
  stage.github.setAppPermissions({ contents: 'write' });
  const scene = await setScene(stage);
  const { upheaval, notices } = scene;
  const [github, sandbox] = [onGitHub(scene), await sandboxStories(scene)];
  const parts = [github, pullRequestStories(scene, github), waitStories(scene), epicStories(scene), sandbox];

  /** On one of the latest turns, whatever it is about. */
  const anywhere =
    (upheave: (offer: Offer, dice: Dice) => Promise<boolean>): Story =>
    async (dice) => {
      await errands.until('a first turn', () => traffic.offers.size);
      return upheave(pick([...traffic.offers.values()].slice(-8), dice()), dice);
    };
  const stories: Record<string, Story> = Object.assign(
    { ask: ask(scene), steer: steer(scene), "agent's hand-off": handOffByAgent(scene) },
    { 'hand-off': anywhere(upheaval.handOff), removal: anywhere(upheaval.removal) },
    { rotation: anywhere(upheaval.rotation), pause: anywhere(upheaval.pause) },
    ...parts.map((part) => part.stories),
  );
  const deal = deckOf(Object.keys(stories));
  /** How often each came to its point. */
  const told = Object.fromEntries(Object.keys(stories).map((name) => [name, 0]));

  /** If races have kept it from its point so far, it is told again with none. */
  function tell(name: string, dice: Dice): void {
    errands.run(`a story: ${name}`, async () => {
      let isTold = await stories[name]!(dice);
      while (!isTold && told[name] === 0) isTold = await stories[name]!(calm);
      if (isTold) told[name]! += 1;
    });
  }

  const faults: Record<string, Fault> = {
    'kill -9 sandboxed runner': () => stage.program('sandboxed runner').stop('SIGKILL'),
    "notices' receiver 503": notices.outage,
  };

  return {
    scene,
    sandbox,
    faults,
    told,
    tell,
    act: (roll: Roll) => tell(deal(roll[0]), diceOf(roll)),
    async evidence(): Promise<Partial<Evidence>> {
      const seen = await Promise.all(parts.map(async (part) => part.evidence()));
      return Object.assign({ tries: upheaval.tries, pauses: upheaval.pauses, notices: notices.received }, ...seen);
    },
  };
}
