import { askText, type Question, questionUpdate } from '../conversations/ask.js';
import { postAsDoorsill } from '../conversations/notices.js';
import type { ServedTopic } from '../conversations/topics.js';
import type { Transaction } from '../platform/postgres/database.js';
import { queueUpdate } from '../status/updates.js';

export interface OwnQuestion {
  key: string;
  questions: Question[];
  originIds: string[];
  /** The topic has no turn until it is answered. */
  choosesRepository?: boolean;
  quietAnswers?: string[];
}

/** Puts a question of Doorsill's own to the people of a locked topic. Returns the ask's ID. */
export async function askAsDoorsill(tx: Transaction, topic: ServedTopic, question: OwnQuestion): Promise<string> {
  const { key, questions, originIds, choosesRepository = false, quietAnswers = [] } = question;
  const { id } = await postAsDoorsill(tx, topic, { clientRequestId: key, text: askText(questions), onlyTo: [] });
  await tx.query(
    'INSERT INTO asks (id, topic_id, agent_id, questions, chooses_repository, quiet_answers) VALUES ($1, $2, $3, $4, $5, $6)',
    [id, topic.id, topic.agentId, JSON.stringify(questions), choosesRepository, quietAnswers],
  );
  await queueUpdate(tx, originIds, questionUpdate(id, questions));
  return id;
}
