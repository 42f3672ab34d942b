// One event at a time, on a machine that is otherwise at rest. Every clock starts before the webhook is signed and sent.
import { setTimeout } from 'node:timers/promises';
import type { ArtifactView } from '../src/stand-ins/github/stand-in.js';
import type { Activity, LinearStandIn, Webhook } from '../src/stand-ins/linear/stand-in.js';
import { postWebhook } from '../src/stand-ins/linear/webhook.js';
import type { Deployment, TestAgent } from '../test/support/deployment.js';

/** Long enough for the last sample's workflows to end, and for a long poll to begin waiting. */
export const rest = (): Promise<void> => setTimeout(80);

export function nextActivity(
  linear: LinearStandIn,
  sessionId: string,
  type: string,
): Promise<{ at: number; activity: Activity }> {
  return new Promise((resolve) => {
    linear.events.setMaxListeners(0).on('activity', function hear(id, activity) {
      if (id !== sessionId || activity.content.type !== type) return;
      linear.events.off('activity', hear);
      resolve({ at: performance.now(), activity });
    });
  });
}

export async function accepted(answer: Promise<{ status: number; text: string }>): Promise<void> {
  const { status, text } = await answer;
  if (status !== 200 || !text.includes('accepted')) throw new Error(`A webhook was answered ${status}: ${text}`);
}

export function newDelegation(linear: LinearStandIn) {
  return linear.delegate(linear.createIssue({ description: 'The export times out. '.repeat(50) }));
}

export async function timeFloor(linear: LinearStandIn, floorUrl: string): Promise<number> {
  const webhook = newDelegation(linear);
  const thought = nextActivity(linear, webhook.sessionId, 'thought');
  await rest();
  const began = performance.now();
  await accepted(postWebhook(floorUrl, linear.sign(webhook)));
  return (await thought).at - began;
}

export async function timeDelegation(deployment: Deployment, agent: TestAgent) {
  const webhook = newDelegation(deployment.linear);
  const thought = nextActivity(deployment.linear, webhook.sessionId, 'thought');
  const { began, turnMs } = await timePrompt(deployment, agent, webhook);
  return { thoughtMs: (await thought).at - began, turnMs, sessionId: webhook.sessionId };
}

export async function timePrompt(deployment: Deployment, agent: TestAgent, webhook: Webhook & { sessionId: string }) {
  const response = nextActivity(deployment.linear, webhook.sessionId, 'response');
  const timing = await timeTurn(deployment, agent, () => deployment.linear.deliver(webhook));
  await response;
  return timing;
}

export async function timeComment(deployment: Deployment, agent: TestAgent, pull: ArtifactView): Promise<number> {
  const [webhook] = deployment.github.comment(pull, 'Could this be simpler?');
  return (await timeTurn(deployment, agent, () => deployment.github.deliver(webhook!))).turnMs;
}

async function timeTurn({ temporal }: Deployment, agent: TestAgent, send: () => Parameters<typeof accepted>[0]) {
  const waiting = agent.takeTurn(60).then((turn) => ({ turn, at: performance.now() }));
  await rest();
  const began = performance.now();
  const [{ turn, at }] = await Promise.all([waiting, accepted(send())]);
  if (!turn) throw new Error(`No turn came for @${agent.handle}.`);
  await agent.completeTurn(turn.id, 'Done.');
  await temporal.workflow.getHandle(`turn/${turn.id}`).result();
  await rest();
  return { began, turnMs: at - began };
}

/** To an agent behind `doorsill run` whose reply is the moment at which it got the prompt. */
export async function timeAttached(linear: LinearStandIn, webhook: Webhook & { sessionId: string }): Promise<number> {
  const response = nextActivity(linear, webhook.sessionId, 'response');
  await rest();
  const began = process.hrtime.bigint();
  await accepted(linear.deliver(webhook));
  const { activity } = await response;
  await rest();
  return Number(BigInt(String(activity.content.body)) - began) / 1e6;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  await rest();
  const began = performance.now();
  await work();
  return performance.now() - began;
}
