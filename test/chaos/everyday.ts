import type { ArtifactView } from '../../src/stand-ins/github/stand-in.js';
import { type AnyWebhook, githubSubjects, inline, requestFor } from '../support/forge-subjects.js';
import { answerPattern, untilStopped, wantsAnswer } from './agent.js';
import type { Aspect, Evidence } from './evidence.js';
import { pick, type Roll } from './plan.js';
import type { Stage } from './stage.js';

const aspects: Aspect[] = ['state', 'title', 'headSha'];

/** Most of the events: prompts and stops in sessions, and news of the pull requests and issues that the lead watches. */
export async function everydayWork(stage: Stage, hasSweeps: boolean) {
  const { github, linear, errands, say, send, stopSession } = stage;
  const { newRepo, newPull } = githubSubjects(github);
  const repos = [newRepo(), newRepo()];
  const pulls = Array.from({ length: 10 }, (_, index) => newPull({}, repos[index % 2]));
  const issues = Array.from({ length: 2 }, () => linear.createIssue());
  for (const subject of [...pulls, ...issues]) await stage.lead.client.subscribe(requestFor(subject));

  const talking: string[] = [];
  /** Their agent works until it is stopped, so a lost stop leaves them active. */
  const awaitingStop: string[] = [];
  const checksByHead = new Map<string, 'success' | 'failure'>();
  /** What became of the webhook of the last change to each aspect of each pull request. */
  const lastChanges = new Map<string, Promise<boolean>>();
  let titles = 0;

  function delegate(list: string[], words = ''): AnyWebhook[] {
    const prompt = say('prompt');
    const webhook = stage.delegate(linear.createIssue({ description: `${prompt.text} ${words}` }));
    list.push((prompt.sessionId = webhook.sessionId));
    return [webhook];
  }

  /** With no sweep to bring a lost stop, the person presses it again. Else such turns would fill the runner. */
  function stopEndlessTurn(sessionId: string, fate?: number): AnyWebhook[] {
    errands.run(`a stop in ${sessionId}`, async () => {
      let isAccepted = await send(stopSession(sessionId), fate);
      while (!isAccepted && !hasSweeps) isAccepted = await errands.sleep(5000).then(() => send(stopSession(sessionId)));
    });
    return [];
  }

  function pushOrCheck(pull: ArtifactView, isGreen: boolean): AnyWebhook[] {
    if (pull.state !== 'open') return github.reopen(pull);
    if (checksByHead.has(pull.headSha!)) return github.push(pull);
    const conclusion = isGreen ? 'success' : 'failure';
    checksByHead.set(pull.headSha!, conclusion);
    return github.runChecks(pull, [{ name: 'test', conclusion }]);
  }

  function act([what, where, fate]: Roll): void {
    const [pull, issue] = [github.artifact(pick(pulls, where)), pick(issues, where)];
    const sessionId = pick(talking.slice(-8), where);
    const [comment, review] = [() => say('comment').text, () => say('review').text];
    const actions: [weight: number, action: () => AnyWebhook[]][] = [
      [5, () => delegate(talking)],
      [2, () => (awaitingStop[0] ? stopEndlessTurn(awaitingStop.pop()!, fate) : delegate(awaitingStop, untilStopped))],
      [10, () => (sessionId ? [linear.prompt(sessionId, say('prompt', { sessionId }).text)] : delegate(talking))],
      [2, () => (sessionId ? stopSession(sessionId) : delegate(talking))],
      [8, () => [linear.comment(issue, comment())]],
      [1, () => [linear.comment(issue, `${comment()} ${wantsAnswer}`)]],
      [36, () => github.comment(pull, comment())],
      [3, () => github.comment(pull, `${comment()} ${wantsAnswer}`)],
      [8, () => github.review(pull, { verdict: 'approved', body: review() })],
      [6, () => github.review(pull, { body: review(), comments: [inline(comment())] })],
      [5, () => github.edit(pull, { title: `Title ${(titles += 1)}` })],
      [3, () => (pull.state === 'open' ? github.closeArtifact(pull) : github.reopen(pull))],
      [11, () => pushOrCheck(pull, (where * 1000) % 1 < 0.5)],
    ];
    const weighted = actions.flatMap(([weight, action]) => Array.from({ length: weight }, () => action));
    const [sending, now] = [send(pick(weighted, what)(), fate), github.artifact(pull)];
    for (const aspect of aspects) if (now[aspect] !== pull[aspect]) lastChanges.set(pull.url + aspect, sending);
  }

  async function evidence(): Promise<Partial<Evidence>> {
    const now = pulls.map((pull) => github.artifact(pull));
    const comments = [...now.flatMap(({ comments }) => comments), ...issues.flatMap((issue) => linear.comments(issue))];
    const seen = now.map(async (pull, index) => {
      const areAccepted = await Promise.all(aspects.map(async (aspect) => lastChanges.get(pull.url + aspect)));
      const accepted = aspects.filter((_, place) => areAccepted[place]);
      return { ...pull, atFirst: pulls[index]!, checks: checksByHead.get(pull.headSha!), accepted };
    });
    return {
      storedWrites: comments.flatMap(({ body }) => answerPattern.exec(body)?.[0] ?? []),
      pulls: await Promise.all(seen),
    };
  }

  return {
    act,
    evidence,
    finish: () => awaitingStop.splice(0).forEach((sessionId) => stopEndlessTurn(sessionId)),
    comment: () => github.comment(pulls[0]!, say('comment').text),
  };
}
