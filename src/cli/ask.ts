import { askText } from '../conversations/ask.js';
import { callServer } from './call-server.js';
import { type OutputFlags, print } from './print.js';

export async function list(flags: OutputFlags): Promise<void> {
  const asks = await callServer((client) => client.listAsks());
  const entries = asks.map(
    ({ id, agent, topic, questions }) => `${id}  @${agent} in ${topic}\n${askText(questions).replace(/^/gm, '  ')}\n`,
  );
  print(asks, flags, entries.join('\n') || 'No agent is waiting for an answer.');
}

export async function answer(id: string, answers: string[]): Promise<void> {
  const { agent } = await callServer((client) => client.answerAsk(id, answers));
  console.log(`Answered @${agent}.`);
}
