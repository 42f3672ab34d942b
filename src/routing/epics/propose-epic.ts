import type { Account } from '../../accounts/account.js';
import type { Ask } from '../../conversations/ask.js';
import { getAsk } from '../../conversations/asks.js';
import { findIssueOfTopic } from '../../conversations/issues.js';
import { getOwnTopic, lockOwnTopic } from '../../conversations/topics.js';
import { Refusal } from '../../platform/failures.js';
import { transaction } from '../../platform/postgres/database.js';
import type { EpicSettings } from '../../platform/settings/config.js';
import { inlineCode, paragraphs, shorten } from '../../platform/text.js';
import { issueName, providerOf } from '../../providers/origin-event.js';
import { trackerName, trackerProvider } from '../../providers/provider.js';
import { latestOriginIds } from '../../status/audience.js';
import { postAsk } from '../../turns/open-ask.js';
import { decideEpic, type EpicDecision, type EpicTerms } from './epic.js';
import { IssueGraph } from './graph.js';
import { findGraph, putGraph } from './graphs.js';
import { databaseTime, loadGraph, storeIssues } from './nodes.js';
import { fetchIssues, type GraphReader } from './read-graph.js';
import { showEpic } from './show-epic.js';
import { subIssues } from './words.js';

export const approval = 'Start the epic';

export interface Proposal {
  topicId: string;
  requestId: string;
  stacks?: boolean;
}

/** Asks a person to approve an epic for the topic's issue. A repeat returns the same ask. */
export async function proposeEpic(
  { db, graphs }: GraphReader,
  agent: Account,
  { topicId, requestId, stacks }: Proposal,
  settings: EpicSettings,
): Promise<Ask> {
  const issue = await findIssueOfTopic(db, (await getOwnTopic(db, topicId, agent)).id);
  if (!issue || providerOf(issue) !== trackerProvider)
    throw new Refusal('invalid', `topicId: An epic needs a topic that is about a ${trackerName} issue.`);
  if (!settings.hasSessions)
    throw new Refusal('forbidden', `An admin has turned ${trackerName}'s agent sessions off, and an epic needs them.`);

  const { id } = issue;
  const { all } = await fetchIssues(graphs, new IssueGraph(id, []), { ids: [id], goesBelow: () => true });
  return transaction(db, async (tx) => {
    const topic = await lockOwnTopic(tx, topicId, agent);
    const known = await findGraph(tx, id);
    const earlier =
      known?.messageId && known.state === 'proposed' ? (await getAsk(tx, known.messageId)).ask : undefined;
    if (earlier?.state === 'open' || earlier?.answers?.[0] === approval) return earlier;
    if (known?.state === 'running') throw new Refusal('conflict', `${issueName(issue)} is already run as an epic.`);
    if (topic.isStopped) throw new Refusal('conflict', 'A person has stopped this work.');

    const [originId = null] = await latestOriginIds(tx, topicId, [trackerProvider]);
    const row = { id, topicId, originId, stacks, state: 'proposed' } as const;
    await putGraph(tx, { ...row, messageId: null });
    await storeIssues(tx, id, all, { since: await databaseTime(tx), isWhole: true });
    const graph = await loadGraph(tx, id);
    const terms = {
      ...settings,
      stacks: stacks ?? settings.stacks,
      isStopped: false,
      hold: 'A person has yet to approve it.',
    };
    const decision = decideEpic(graph, terms);
    if (decision.refusal) throw new Refusal('invalid', decision.refusal);
    if (decision.isFinished)
      throw new Refusal(
        'invalid',
        `${issueName(issue)} has no open sub-issue. Make them with create_issue and its parent.`,
      );

    const questions = [
      { text: proposalText(graph, decision, terms), options: [{ value: approval }, { value: 'Not now' }] },
    ];
    const ask = await postAsk(tx, agent, {
      topicId,
      requestId: `epic/${requestId}`,
      questions,
      quietAnswers: [approval],
    });
    await putGraph(tx, { ...row, messageId: ask.id });
    await showEpic(tx, graph, decision);
    return ask;
  });
}

function proposalText(graph: IssueGraph, { children }: EpicDecision, { concurrency, stacks }: EpicTerms): string {
  const lines = children.map(({ id, state, reason }) => {
    const title = inlineCode(shorten(graph.get(id)?.issue.title ?? '', 80));
    return `- ${graph.nameOf(id)} ${title}${state === 'queued' ? '' : `: ${shorten(reason, 100)}`}`;
  });
  return paragraphs(
    `Run ${graph.nameOf(graph.rootId)} as an epic? Each of its ${subIssues(children.length)} then goes to an agent when its blockers are ` +
      `done, ${concurrency} at a time${stacks ? ', stacked where that can be done' : ''}. So does any that is added later.`,
    lines.join('\n'),
  );
}
