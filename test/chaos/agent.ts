import type { ServerResponse } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import type { DoorsillClient, Notification } from '../../src/client/index.js';
import { listenOnLoopback } from '../../src/stand-ins/listen-on-loopback.js';
import { type Exchange, markersIn } from './evidence.js';

export const untilStopped = 'Work until you are stopped.';
export const wantsAnswer = 'Please answer.';

/**
 * What the runner's command asks what to do, since a Node process for each turn would take the machine.
 * It replies with the markers that it heard, and comments where it is asked to.
 */
export async function startAgent(client: DoorsillClient, exchanges: Exchange[]) {
  const confirmedWrites: string[] = [];

  async function answer({ repo, number, comment }: Notification, isOver: () => boolean): Promise<void> {
    const [marker = ''] = markersIn(comment?.body);
    const input = { repo, number, body: `In answer to ${marker}`, requestId: marker.slice(1, -1) };
    while (!isOver()) {
      if (await client.useTool('create_comment', input).catch(() => false)) return void confirmedWrites.push(marker);
      await setTimeout(1000);
    }
  }

  async function takeTurn(url: string | undefined, response: ServerResponse): Promise<void> {
    const [turn] = exchanges.flatMap((one) => ('offered' in one && `/${one.offered.id}` === url ? [one.offered] : []));
    const texts = turn!.items.flatMap((item) => (item.type === 'message' ? [item.message.text] : []));
    // It gets no answer, so its command runs until the runner ends it.
    if (texts.some((text) => text.includes(untilStopped))) return;
    for (const item of turn!.items)
      if (item.type === 'forge' && item.notification.comment?.body.includes(wantsAnswer))
        await answer(item.notification, () => response.closed);
    // Long enough for faults to find turns open.
    await setTimeout(300);
    response.end(`Heard ${markersIn(texts.join(' ')).join(' ')}`);
  }

  const server = await listenOnLoopback(({ url }, response) => void takeTurn(url, response));
  const command = `cat > /dev/null; exec curl --silent --fail --noproxy '*' ${server.url}/$DOORSILL_TURN_ID`;
  return { ...server, command, confirmedWrites };
}
