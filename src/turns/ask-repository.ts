// When nothing says which of a runner's repositories a topic is about, a person is asked. It is an ordinary ask,
// whose answer is read when a runner next looks for work.

import pTimeout from 'p-timeout';
import { speaksForPersonSql } from '../accounts/account.js';
import { isAllowed, type Limits } from '../accounts/limits.js';
import type { Question } from '../conversations/ask.js';
import { findIssueOfTopic } from '../conversations/issues.js';
import { readTopicWork, setTopicWork } from '../conversations/topic-work.js';
import { lockTopic, type ServedTopic } from '../conversations/topics.js';
import { type Database, type Queryable, type Transaction, transaction } from '../platform/postgres/database.js';
import { distinctRepos, entryFor, isPattern } from '../platform/shared/repositories.js';
import { paragraphs } from '../platform/text.js';
import type { Forges } from '../providers/forges.js';
import { codeProvider, trackerProvider } from '../providers/provider.js';
import { waitingOriginIds, waitingOrLatest } from '../status/audience.js';
import { askAsDoorsill } from './ask-as-doorsill.js';
import { inSuggestedOrder, noRepository, readRepoAnswer } from './work.js';

export interface RepositoryQuestion {
  topic: ServedTopic;
  served: string[];
  limits: Limits;
  /** The last such ask, to which no answer fitted. */
  lastAskId?: string;
}

interface LastAsk {
  id: string;
  options: Question['options'];
  answer: string | null;
  by: string | null;
}

/** An outage of a provider must not keep the question from being asked. */
const lookUpMs = 2500;
/** With the option to have none, this is as many as a tracker shows. */
const mostOptions = 99;

/** Sets the topic's repositories from a person's answer, if there is one that fits. Otherwise returns what to ask. */
export async function takeRepositoryAnswer(
  tx: Transaction,
  question: RepositoryQuestion,
): Promise<RepositoryQuestion | undefined> {
  const last = await findLastAsk(tx, question.topic.id);
  const options = last?.options.map(({ value }) => value) ?? [];
  // A name that was not offered is a slip, unless the options could not hold all of its owner's.
  const isListed = (repo: string): boolean => options.some((option) => entryFor([repo.replace(/\/.*/, '/*')], option));
  const mayName = (repo: string): boolean => options.includes(repo) || options.length > mostOptions || !isListed(repo);
  const repos = last?.answer
    ? readRepoAnswer(last.answer, options, (repo) => mayUse(question, repo) && mayName(repo))
    : undefined;
  if (!repos) return { ...question, lastAskId: last?.id };
  const reason = `No rule names a repository, so a person was asked. ${last?.by} chose ${repos.join(', ') || 'none'}.`;
  await setTopicWork(tx, question.topic.id, { repos: { value: repos, reason } });
  return undefined;
}

/** Safe to repeat: nothing is asked if the topic has moved on since the question was found. */
export async function askForRepository(db: Database, forges: Forges, question: RepositoryQuestion): Promise<void> {
  const { topic: seen, lastAskId } = question;
  const repos = await listOptions(db, forges, question);
  const text = paragraphs(
    lastAskId && 'None of the options was chosen, so here they are again.',
    'Which repository is this about? Choose one, or write several with commas between.',
  );
  const questions = [{ text, options: [...repos.map((value) => ({ value })), noRepository] }];

  await transaction(db, async (tx) => {
    const topic = await lockTopic(tx, seen.id);
    const isMoot =
      topic.isStopped || topic.agentId !== seen.agentId || (await readTopicWork(tx, topic.id)).reposReason !== null;
    if (isMoot || (await findLastAsk(tx, topic.id))?.id !== lastAskId) return;
    await askAsDoorsill(tx, topic, {
      key: `repository/${lastAskId ?? topic.id}`,
      questions,
      originIds: await waitingOrLatest(tx, topic.id, await waitingOriginIds(tx, topic.id)),
      choosesRepository: true,
    });
  });
}

function mayUse({ served, limits }: RepositoryQuestion, repo: string): boolean {
  return entryFor(served, repo) !== undefined && isAllowed(limits, codeProvider, repo);
}

async function listOptions(
  db: Queryable,
  { codeHost, tracker }: Forges,
  question: RepositoryQuestion,
): Promise<string[]> {
  const orNone = (listing: Promise<string[]> | undefined): Promise<string[]> =>
    pTimeout(listing ?? Promise.resolve([]), { milliseconds: lookUpMs }).catch(() => []);
  const listed = await Promise.all(
    question.served.map(async (entry) =>
      isPattern(entry) ? orNone(codeHost?.listRepositories(entry.slice(0, -2))) : entry,
    ),
  );
  const options = distinctRepos(listed.flat()).filter((repo) => mayUse(question, repo));
  const issue = options.length > 1 && (await findIssueOfTopic(db, question.topic.id));
  const suggested =
    issue && issue.provider === trackerProvider && codeHost
      ? await orNone(tracker.suggestRepositories(issue.id, codeHost.hostname, options, lookUpMs))
      : [];
  return inSuggestedOrder(options, suggested).slice(0, mostOptions);
}

/** A person's message in the topic closes an ask without answering it, so the first since then stands for the answer. */
async function findLastAsk(tx: Transaction, topicId: string): Promise<LastAsk | undefined> {
  const { rows } = await tx.query<LastAsk>(
    `SELECT asks.id, questions #> '{0,options}' AS options, coalesce(answers[1], reply.text) AS answer, coalesce(answered_by, reply.by) AS by
     FROM asks JOIN messages asked USING (id) LEFT JOIN LATERAL (
       SELECT text, coalesce(on_behalf_of, handle) AS by FROM messages JOIN accounts ON accounts.id = author_id
       WHERE topic_id = $1 AND position > asked.position AND ${speaksForPersonSql} ORDER BY position LIMIT 1) reply ON true
     WHERE asks.topic_id = $1 AND chooses_repository ORDER BY asks.created_at DESC LIMIT 1`,
    [topicId],
  );
  return rows[0];
}
