import type { TopicSummary } from '../client/index.js';
import { OperatorError } from '../platform/operator-error.js';
import { callServer } from './call-server.js';
import { type OutputFlags, print, printList } from './print.js';

export async function list(flags: OutputFlags): Promise<void> {
  const topics = await callServer((client) => client.listTopics());
  printList(topics, flags, 'No topics yet. Delegate an issue in Linear, or use `doorsill topic start`.', [
    ['TOPIC', 'CHANNEL', 'STATE', 'ID'],
    ...topics.map((topic) => [topic.name, `#${topic.channel}`, stateOf(topic), topic.id]),
  ]);
}

export async function show(topic: string, flags: OutputFlags): Promise<void> {
  const id = await topicId(topic);
  const messages = await callServer((client) => client.listMessages(id));
  const entries = messages.map(({ author, onBehalfOf, createdAt, text, ask }) => {
    const heading = [
      `@${author}`,
      onBehalfOf && `for ${onBehalfOf}`,
      createdAt,
      ask && `(ask ${ask.id}, ${ask.state})`,
    ];
    return `${heading.filter(Boolean).join(' ')}\n${text.replace(/^/gm, '  ')}\n`;
  });
  print(messages, flags, entries.join('\n') || 'Nothing has been said here yet.');
}

export async function start(agent: string, name: string, text: string): Promise<void> {
  const { topicId } = await callServer((client) => client.startTopic(agent, name, text));
  console.log(`Posted in topic ${topicId}.`);
}

export async function post(topic: string, text: string): Promise<void> {
  const id = await topicId(topic);
  await callServer((client) => client.postMessage(id, text));
  console.log('Posted.');
}

export async function stop(topic: string): Promise<void> {
  const id = await topicId(topic);
  await callServer((client) => client.stopTopic(id));
  console.log('Stopped. A message from a person resumes it.');
}

function stateOf({ held, working, inbox }: TopicSummary): string {
  if (held) return held === 'cap' ? 'at its cap' : 'stopped';
  if (working) return 'working';
  return inbox.parked > 0 ? 'parked' : inbox.pending > 0 ? 'waiting' : 'idle';
}

async function topicId(nameOrId: string): Promise<string> {
  if (/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(nameOrId)) return nameOrId;
  const [topic, ...others] = await callServer((client) => client.listTopics({ name: nameOrId }));
  if (!topic) throw new OperatorError(`There is no topic named ${nameOrId}. \`doorsill topic list\` shows them.`);
  if (others.length === 0) return topic.id;
  const choices = [topic, ...others].map(({ id, channel }) => `${id} in #${channel}`).join(', ');
  throw new OperatorError(`Several topics have that name. Give an ID: ${choices}.`);
}
