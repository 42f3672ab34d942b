import { randomUUID } from 'node:crypto';
import type { Order } from '../agent.js';
import type { Offer, Said } from '../evidence.js';
import { type Dice, pick } from '../plan.js';
import type { Stage } from '../stage.js';
import { gatherCrew } from './crew.js';
import { receiveNotices } from './notices.js';
import { upheavals } from './upheavals.js';

export type Scene = Awaited<ReturnType<typeof setScene>>;

/** Something that takes people several steps. It resolves with false if a race kept it from its point. */
export type Story = (dice: Dice) => Promise<boolean>;

/** What the stories share: a crew, notices, and a way to begin work and race something against its first turn. */
export async function setScene(stage: Stage) {
  const { linear, errands, say, send } = stage;
  const crew = await gatherCrew(stage);
  const [upheaval, notices] = [upheavals(stage, crew), await receiveNotices(stage)];
  const { handOff, removal, rotation, pause } = upheaval;

  /** Within the half second in which the agent acts and its turn ends. */
  async function race(offer: Offer, dice: Dice, ...more: (() => Promise<unknown>)[]): Promise<void> {
    const rivals = [handOff, handOff, handOff, handOff, removal, rotation, pause, async () => {}, async () => {}];
    await errands.sleep(dice() * 500);
    await pick([...more, ...rivals], dice())(offer, dice);
  }

  function prompt(sessionId: string, dice: Dice, fields: Partial<Said> = {}, order?: Order): Said {
    const said = say('prompt', { sessionId, ...fields }, order);
    void send([linear.prompt(sessionId, said.text)], dice());
    return said;
  }

  async function post(topicId: string, fields: Partial<Said> = {}): Promise<void> {
    const [{ text, marker }, requestId] = [say('message', fields), randomUUID()];
    await errands.persist(`message ${marker} to be taken`, () => crew.person.postMessage(topicId, text, requestId));
  }

  /** Delegates an issue whose prompt holds the order, to a seat or to the lead. Resolves when its turn has begun. */
  async function delegate(order: Order, dice: Dice, label = pick([...crew.labels, undefined], dice())) {
    const said = say('prompt', {}, order);
    const webhook = stage.delegate(linear.createIssue({ description: said.text, labels: label ? [label] : [] }));
    const sessionId = (said.sessionId = webhook.sessionId);
    void send([webhook], dice());
    const offer = await stage.heard(said);
    return { sessionId, offer, topic: offer.offered.topic };
  }

  /** The same, and then a race. `resumed` is the prompt that followed a stop. */
  async function commission(order: Order, dice: Dice, fields: Partial<Said> = {}) {
    const begun = await delegate(order, dice);
    const { sessionId, offer, topic } = begun;
    let resumed: Said | undefined;
    async function stopAndResume(): Promise<void> {
      void send(stage.stopSession(sessionId), dice());
      await errands.sleep(dice() * 1000);
      resumed = prompt(sessionId, dice, fields, order);
    }
    const followUp = async () => prompt(sessionId, dice, fields);
    await race(offer, dice, stopAndResume, stopAndResume, followUp, () => post(topic.id, fields));
    const obeyed = () => errands.until(`the order in ${topic.name} to be obeyed`, () => order.isDone && !order.obeying);
    return { ...begun, resumed, obeyed };
  }

  /** Whether the session shows an activity whose words match. */
  const shows = (sessionId: string, words: RegExp): boolean =>
    linear.session(sessionId).activities.some(({ content }) => words.test(Object.values(content).join(' ')));

  return { ...stage, crew, upheaval, notices, race, prompt, post, shows, commission, begin: delegate };
}
