import { askText } from '../conversations/ask.js';
import { callServer } from './call-server.js';
import { print } from './print.js';
import { type ListFlags, readList } from './read-list.js';

export async function list(flags: ListFlags): Promise<void> {
  const asks = await readList('/asks', {}, flags);
  const entries = asks.map(
    ({ id, agent, topic, questions }) => `${id}  @${agent} in ${topic}\n${askText(questions).replace(/^/gm, '  ')}\n`,
  );
  print(asks, flags, entries.join('\n') || 'No agent is waiting for an answer.');
}

export async function answer(id: string, answers: string[]): Promise<void> {
  const { agent } = await callServer((client) => client.answerAsk(id, answers));
  console.log(`Answered @${agent}.`);
}
