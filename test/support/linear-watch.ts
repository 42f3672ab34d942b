import { expect } from 'vitest';
import type { Webhook } from '../../src/stand-ins/linear/stand-in.js';
import type { Deployment } from './deployment.js';
import { seenIn } from './session-scenes.js';

/** What a person sees of a running Doorsill: in Linear, and at the command line. */
export function linearWatch(deployment: Deployment) {
  const { linear, temporal } = deployment;
  return {
    /** Each to the end of its workflow. A comment's or label's prompt has one of its own, named by `suffix`. */
    deliver: async (webhook: Webhook, suffix = ''): Promise<void> => {
      expect(await linear.deliver(webhook)).toMatchObject({ status: 200 });
      await temporal.workflow.getHandle(webhook.deliveryId + suffix).result();
    },

    /** Waits for the session to have this last activity, and returns its state then. */
    shows: async (sessionId: string, activity: string | RegExp): Promise<string> => {
      await expect.poll(() => seenIn(linear, sessionId).activities.at(-1) ?? '').toMatch(activity);
      return linear.session(sessionId).status;
    },

    command: async (...commandLine: string[]) => {
      const program = deployment.run(commandLine, { DOORSILL_URL: deployment.url });
      return { code: await program.exited, output: program.output.trim() };
    },
  };
}
