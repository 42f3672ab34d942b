// Tells a fault of the model or its account, which all of the agent's work must wait out, from a fault of one turn.
import { RequestError } from '@agentclientprotocol/sdk';
import type { AcpAgent } from './acp-agent.js';
import type { OpenedSession } from './acp-modes.js';
import { ReportedFailure } from './acp-transcript.js';
import { UsageMeter } from './acp-usage.js';
import { readError } from './agents/index.js';
import type { Outage } from './agents/known-agent.js';
import { TurnDeferred } from './deferral.js';
import type { Assignment } from './driver.js';
import { messageOf } from './runner-error.js';
import { Scope } from './scope.js';
import { nothingUsed } from './usage.js';

/** A model that says nothing for this long is away. Agents retry in silence for minutes. */
const answerMs = 60_000;

const reasons: Record<Outage, string> = {
  credit: 'The agent is out of credit.',
  limit: "The agent has reached its model's usage limit.",
  away: "The agent's model is not answering.",
  unclear: "The agent's model is not taking requests. It may be down, or out of quota or credit.",
};

export interface Inquiry {
  agent: AcpAgent;
  /** When the limit that the agent last said it had reached will be lifted. */
  resetsAt: number | undefined;
  openBlankSession(signal: AbortSignal): Promise<OpenedSession>;
}

/** Goes only by marks that the agent's program makes, never by words that a model could write. */
export function outageIn(error: unknown): Outage | undefined {
  if (error instanceof ReportedFailure) return 'unclear';
  return error instanceof Error && error.cause instanceof RequestError ? readError(error.cause) : undefined;
}

/** The error that a failed turn should end with: a `TurnDeferred` in an outage, or else its own. */
export async function deferIfOutage(error: unknown, inquiry: Inquiry, assignment: Assignment): Promise<unknown> {
  const outage = outageIn(error);
  if (!outage || assignment.signal.aborted) return error;
  if (outage === 'unclear' && !(await failsBlankPrompt(inquiry, assignment))) return error;
  assignment.log.write('output', `${messageOf(error)}\n`);
  // An account can work on past its limit, on credit, so that limit's reset says nothing of any other outage.
  const endsAt = outage === 'limit' ? inquiry.resetsAt : undefined;
  return new TurnDeferred({ reason: reasons[outage], scope: 'agent', endsAt });
}

/** If a few words fail in a session that holds nothing of the topic, then the topic is not at fault. */
async function failsBlankPrompt(inquiry: Inquiry, { log, usage, signal }: Assignment): Promise<boolean> {
  const { agent } = inquiry;
  const meter = new UsageMeter(nothingUsed, undefined, agent.known);
  const silence = new Error('The model did not answer in time.');
  let hasFailed = false;
  log.write('output', 'Trying the model in a blank session, to learn whether the fault lies with this topic.\n');
  try {
    await new Scope(signal).abortAfter(answerMs, silence).run(async (trying) => {
      const { sessionId } = await inquiry.openBlankSession(trying);
      agent.listener = {
        sessionId,
        hear(event) {
          // Totals come only from the topic's own session, which asked for them.
          if (event.is !== 'totals') meter.hear(event);
          hasFailed ||= event.is === 'failure';
        },
        onPermission: async () => ({ outcome: 'cancelled' }),
      };
      const prompt = [{ type: 'text' as const, text: 'Say OK, and use no tool.' }];
      meter.notePrompt(await agent.request('session/prompt', { sessionId, prompt }, trying));
    });
    return hasFailed;
  } catch (error) {
    return error === silence || outageIn(error) !== undefined;
  } finally {
    usage.add({ ...meter.take().usage, model: undefined });
  }
}
