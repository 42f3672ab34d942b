import { askText } from '../domain/asks.js';
import { callServer } from './call-server.js';
import { forTerminal, type OutputFlags } from './print.js';

export async function list({ json }: OutputFlags): Promise<void> {
  const asks = await callServer((client) => client.listAsks());
  if (json) return console.log(JSON.stringify(asks, null, 2));
  if (asks.length === 0) return console.log('No agent is waiting for an answer.');
  for (const { id, agent, topic, questions } of asks) {
    console.log(forTerminal(`${id}  @${agent} in ${topic}\n${askText(questions).replace(/^/gm, '  ')}\n`));
  }
}

export async function answer(id: string, answers: string[]): Promise<void> {
  const { agent } = await callServer((client) => client.answerAsk(id, answers));
  console.log(`Answered @${agent}.`);
}
