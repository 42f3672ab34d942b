import type { StopReason } from '@agentclientprotocol/sdk';
import type { AcpAgent } from './acp-agent.js';
import { contentOf } from './acp-content.js';
import { freshAttempt } from './acp-sessions.js';
import { SteerRelay } from './acp-steering.js';
import type { Transcript } from './acp-transcript.js';
import type { UsageMeter } from './acp-usage.js';
import type { Assignment } from './driver.js';
import type { Enclosure } from './files-in.js';

/** These complete the turn: another attempt would meet the same limit, or get round one that the operator set. */
const earlyStops: Partial<Record<StopReason, string>> = {
  max_tokens: '_The agent stopped at its limit on tokens. Send a message to have it go on._',
  max_turn_requests: '_The agent stopped at its limit on model requests. Send a message to have it go on._',
  refusal: '_The agent refused to go on._',
};

export interface TurnInHand {
  assignment: Assignment;
  transcript: Transcript;
  relay?: SteerRelay;
}

/** Sends a prompt, and steers it while it runs. Resolves with a note for the reply, if the agent stopped early. */
export async function runPrompt(
  { agent, sessionId, meter }: { agent: AcpAgent; sessionId: string; meter: UsageMeter },
  turn: TurnInHand,
  message: Enclosure,
): Promise<string | undefined> {
  const { steering, signal, turn: leased } = turn.assignment;
  // By the attempt that gets a new session, an image that the model refuses may be what fails.
  const withImages = agent.takesImages && leased.attempt < freshAttempt;
  const params = { sessionId, prompt: await contentOf(message, withImages) };
  // A cancelled prompt is answered too, with what it used.
  const prompting = agent.request('session/prompt', params, new AbortController().signal).then((response) => {
    meter.notePrompt(response);
    return response;
  });
  if (agent.takesSteers) turn.relay = new SteerRelay(agent, sessionId, steering, signal);
  const { stopReason } = await agent.orCancel(sessionId, prompting, signal).finally(() => turn.relay?.close());
  if (stopReason === 'cancelled' && !turn.transcript.isAtDenial) {
    throw new Error('The agent cancelled the turn by itself.');
  }
  return earlyStops[stopReason];
}
