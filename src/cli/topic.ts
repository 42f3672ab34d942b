import type { TopicSummary } from '../client/index.js';
import { OperatorError } from '../platform/operator-error.js';
import { explainWork } from '../platform/shared/work-words.js';
import { dollars, utcMinute } from '../platform/text.js';
import { callServer } from './call-server.js';
import { withFiles } from './files.js';
import { type OutputFlags, print, printList } from './print.js';
import { type ListFlags, readList } from './read-list.js';

export async function list(flags: ListFlags): Promise<void> {
  const topics = await readList('/topics', {}, flags);
  printList(topics, flags, 'No topics yet. Delegate an issue in Linear, or use `doorsill topic start`.', [
    ['TOPIC', 'CHANNEL', 'STATE', 'ID'],
    ...topics.map((topic) => [topic.name, `#${topic.channel}`, stateOf(topic), topic.id]),
  ]);
}

export async function show(topic: string, flags: ListFlags): Promise<void> {
  const id = await topicId(topic);
  const messages = await readList('/topics/:id/messages', { id }, flags);
  const { droppedMessageIds } = await callServer((client) => client.getTopic(id));
  const entries = messages.map(({ id, author, onBehalfOf, createdAt, text, ask }) => {
    const heading = [
      `@${author}`,
      onBehalfOf && `for ${onBehalfOf}`,
      createdAt,
      ask && `(ask ${ask.id}, ${ask.state})`,
      droppedMessageIds.includes(id) && `(dropped, message ${id})`,
    ];
    return `${heading.filter(Boolean).join(' ')}\n${text.replace(/^/gm, '  ')}\n`;
  });
  print(messages, flags, entries.join('\n') || 'Nothing has been said here yet.');
}

export async function start(
  agent: string,
  name: string,
  words: string,
  flags: { repo?: string[]; profile?: string; file?: string[]; mustBeNew?: boolean },
): Promise<void> {
  const text = await withFiles(words, flags.file);
  const { topicId } = await callServer((client) =>
    client.startTopic(agent, name, text, undefined, {
      repos: flags.repo,
      profile: flags.profile,
      mustBeNew: flags.mustBeNew,
    }),
  );
  console.log(`Posted in topic ${topicId}.`);
}

export async function post(topic: string, words: string, flags: { file?: string[]; keepAsk?: boolean }): Promise<void> {
  const id = await topicId(topic);
  const text = await withFiles(words, flags.file);
  const before = await callServer((client) => client.getTopic(id));
  const posted = await callServer((client) => client.postMessage(id, text, undefined, { keepAsk: flags.keepAsk }));
  const { agent, waiting, steerable, queuedMessageIds, hasClosableAsk } = await callServer((client) =>
    client.getTopic(id),
  );
  const isQueued = !steerable && queuedMessageIds.includes(posted.id);
  const queued = isQueued
    ? ` It is queued behind the running turn. To send it now: doorsill topic interrupt ${id}`
    : '';
  const closed = before.hasClosableAsk && !hasClosableAsk ? ` That closed the question of @${agent}.` : '';
  print(null, {}, `Posted.${closed}${waiting ? ` The work there waits: ${waiting.reason}` : queued}`);
}

export async function resend(topic: string, messageId: string): Promise<void> {
  const id = await topicId(topic);
  const resent = await callServer((client) => client.resendMessage(id, messageId));
  console.log(resent ? 'Sent again.' : 'That message is not dropped, so nothing was sent.');
}

export async function work(
  topic: string,
  flags: OutputFlags & { repo?: string[]; profile?: string | false },
): Promise<void> {
  const id = await topicId(topic);
  const change = {
    repos: flags.repo?.filter((repo) => repo !== 'none'),
    profile: flags.profile === false ? null : flags.profile,
  };
  if (change.repos || change.profile !== undefined) await callServer((client) => client.setTopicWork(id, change));
  const { repos, reposReason, profile, profileReason, runner } = await callServer((client) => client.getTopic(id));
  const shown = { repos, reposReason, profile, profileReason, runner };
  const facts = `Repositories: ${repos.join(', ') || 'none'}. Profile: ${profile ?? 'none'}.${runner ? ` Runner: ${runner}.` : ''}`;
  print(shown, flags, `${facts}\n${explainWork(shown)}`);
}

export async function pushes(topic: string, flags: ListFlags): Promise<void> {
  const id = await topicId(topic);
  const listed = await readList('/topics/:id/pushes', { id }, flags);
  printList(listed, flags, 'Nothing has been pushed through the git gateway in this topic.', [
    ['WHEN', 'AGENT', 'REPOSITORY', 'REF', 'COMMIT', 'OUTCOME'],
    ...listed.map(({ createdAt, agent, repo, ref, newSha, state, reason }) => [
      utcMinute(createdAt),
      agent,
      repo,
      ref,
      newSha.slice(0, 7),
      reason ? `${state} (${reason})` : state,
    ]),
  ]);
}

export async function stop(topic: string): Promise<void> {
  const id = await topicId(topic);
  await callServer((client) => client.stopTopic(id));
  console.log('Stopped. A message from a person resumes it.');
}

export async function interrupt(topic: string): Promise<void> {
  const id = await topicId(topic);
  const interrupted = await callServer((client) => client.interruptTopic(id));
  console.log(
    interrupted ? 'Interrupted. The next turn has its work and your message.' : 'No message is queued behind a turn.',
  );
}

export async function budget(topic: string, usd: number | 'none'): Promise<void> {
  const id = await topicId(topic);
  await callServer((client) => client.setTopicBudget(id, usd === 'none' ? null : usd));
  const { budgetUsd, usage } = await callServer((client) => client.getTopic(id));
  const spent = usage.costUsd === null ? 'No cost has been reported.' : `It has used ${dollars(usage.costUsd)}.`;
  console.log(`${budgetUsd === null ? 'It has no budget.' : `Its budget is ${dollars(budgetUsd)}.`} ${spent}`);
}

function stateOf({ held, waiting, working, inbox }: TopicSummary): string {
  if (held) return held === 'cap' ? 'at its cap' : 'stopped';
  if (working) return 'working';
  if (waiting) return `waits (${waiting.kind})${waiting.until ? ` until ${utcMinute(waiting.until)}` : ''}`;
  return inbox.parked > 0 ? 'parked' : inbox.pending > 0 ? 'waiting' : 'idle';
}

export async function topicId(nameOrId: string): Promise<string> {
  if (/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(nameOrId)) return nameOrId;
  const [topic, ...others] = await callServer((client) => client.listTopics({ name: nameOrId }));
  if (!topic) throw new OperatorError(`There is no topic named ${nameOrId}. \`doorsill topic list\` shows them.`);
  if (others.length === 0) return topic.id;
  const choices = [topic, ...others].map(({ id, channel }) => `${id} in #${channel}`).join(', ');
  throw new OperatorError(`Several topics have that name. Give an ID: ${choices}.`);
}
