import type { Account } from '../accounts/account.js';
import { Refusal } from '../platform/failures.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { originsShown } from '../status/audience.js';
import { answerText, type Ask, readAnswers } from './ask.js';
import { getAsk } from './asks.js';
import { postMessage } from './messages.js';
import { lockTopic } from './topics.js';

/** The first answer stands. The same person giving it again, as after a lost reply, changes nothing. */
export function answerAsk(db: Database, user: Account, askId: string, said: string[]): Promise<Ask> {
  return transaction(db, async (tx) => {
    const topic = await lockTopic(tx, (await getAsk(tx, askId)).ask.topicId);
    const { ask, agentId, quietAnswers } = await getAsk(tx, askId);
    const answers = readAnswers(ask, said);
    if (!(await recordAnswer(tx, askId, answers, user.handle))) {
      if (ask.answeredBy === user.handle && JSON.stringify(ask.answers) === JSON.stringify(answers)) return ask;
      const why = ask.answeredBy ? `${ask.answeredBy} has already answered it` : 'the agent no longer waits for it';
      throw new Refusal('conflict', `This ask is closed: ${why}.`);
    }
    await postMessage(tx, topic, {
      author: user,
      clientRequestId: `answer/${askId}`,
      text: answerText(ask, answers),
      originIds: await originsShown(tx, topic.id, `ask/${askId}`),
      onlyTo: ask.permission || quietAnswers.includes(answers.join()) ? [] : [agentId],
    });
    return (await getAsk(tx, askId)).ask;
  });
}

/** False if the ask is not open. */
export async function recordAnswer(tx: Transaction, askId: string, answers: string[], by: string): Promise<boolean> {
  const { rowCount } = await tx.query(
    `UPDATE asks SET state = 'answered', answers = $2, answered_by = $3 WHERE id = $1 AND state = 'open'`,
    [askId, answers, by],
  );
  return rowCount === 1;
}
