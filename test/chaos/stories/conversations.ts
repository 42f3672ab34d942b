import { randomUUID } from 'node:crypto';
import type { Order } from '../agent.js';
import { ifStatus } from '../errands.js';
import type { Scene, Story } from './scene.js';

/** The agent asks. A person who has had the notice answers in Linear, in Doorsill, or in both at once. */
export const ask =
  (scene: Scene): Story =>
  async (dice) => {
    const { errands, crew, notices, linear } = scene;
    const requestId = randomUUID();
    const order: Order = {
      obey({ agent, turn }) {
        const questions = [{ text: `Which database should ${agent.handle} use`, options: ['Postgres', 'SQLite'] }];
        return agent.client.useTool('ask', { questions, requestId }, turn.topic.id);
      },
    };
    const { sessionId, topic, resumed, obeyed } = await scene.commission(order, dice);
    await obeyed();
    // Two agents may have asked, of which only the one that has the topic still waits.
    const findOpen = async () =>
      (await errands.persist('the list of asks', () => crew.person.listAsks())).find((one) => one.topicId === topic.id);
    const until = (what: string, isSo: () => boolean) =>
      errands.until(`${what} in ${topic.name}`, async () => isSo() || !(await findOpen()), 1500);
    const open = await findOpen();
    if (!open) return false;

    await until('a notice of the ask', () => notices.hasTold('ask', topic.id));
    const isShown = () =>
      linear.session(sessionId).status === 'awaitingInput' && scene.shows(sessionId, RegExp(open.questions[0]!.text));
    // An ask that was made just after a stop is not shown in Linear.
    if (!resumed) await until('Linear to show the ask', isShown);
    if (!(await findOpen())) return false;
    const where = resumed ? 1 : dice();
    if (where < 0.6) scene.prompt(sessionId, dice);
    if (where > 0.4) {
      const answer = scene.say('message', { isHeard: 'perhaps' });
      const taken = await errands
        .persist(`answer ${answer.marker} to be taken`, () => crew.person.answerAsk(open.id, [answer.text]))
        .catch(ifStatus(409));
      if (taken?.answers?.includes(answer.text)) answer.isHeard = undefined;
    }
    await until('the answer to close the ask', () => false);
    return true;
  };

/** People write in Linear and in Doorsill during a turn, which goes on until a message has joined it. */
export const steer =
  (scene: Scene): Story =>
  async (dice) => {
    const { errands, crew, traffic } = scene;
    const order: Order = {
      async obey({ turn: { items }, signal }) {
        const [{ length }, end] = [items, Date.now() + 5000];
        while (items.length === length && Date.now() < end && !signal.aborted) await errands.sleep(50);
      },
    };
    const { sessionId, topic, offer } = await scene.begin(order, dice, crew.labels[Math.floor(dice() * 3)]);
    const followUp = scene.prompt(sessionId, dice);
    await Promise.all([scene.post(topic.id), scene.race(offer, dice)]);
    await scene.heard(followUp);
    return traffic.exchanges.some((one) => 'offered' in one && one.isJoining && one.offered.topic.id === topic.id);
  };

/** The agent hands its topic on, while a person may do so too. */
export const handOffByAgent =
  (scene: Scene): Story =>
  async (dice) => {
    const share = dice();
    let first: string | undefined;
    let isMade = false;
    const order: Order = {
      async obey({ agent, turn }) {
        if ((first ??= agent.handle) !== agent.handle) return;
        scene.upheaval.moved.add(turn.topic.id);
        const to = scene.crew.successor(turn, agent.handle, share).handle;
        await agent.client.useTool('handoff', { to }, turn.topic.id);
        isMade = true;
      },
    };
    await (await scene.commission(order, dice)).obeyed();
    return isMade;
  };
