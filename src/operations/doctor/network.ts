import { z } from 'zod';
import type { Config } from '../../platform/settings/config.js';
import { isLoopback } from '../../platform/settings/variables.js';
import { examine, failure, type Finding, ok, span, warning } from './finding.js';

/** Linear's webhooks are dropped at 60, and GitHub refuses an App's token that seems 30 seconds early. */
const skewSeconds = 20;
const readiness = z.union([
  z.object({ status: z.literal('ready') }),
  z.object({ status: z.literal(503), detail: z.string() }),
]);

export async function* examineNetwork({ publicUrl, linear, github, port }: Config): AsyncGenerator<Finding> {
  const apiUrls = [linear, github].flatMap(({ enabled, apiUrl }) => (enabled ? [apiUrl] : []));
  const forward = `Run Doorsill, and have your proxy or tunnel forward that address to port ${port}; or correct DOORSILL_PUBLIC_URL.`;

  yield examine('Public URL', forward, async () => {
    if (!publicUrl) return warning('DOORSILL_PUBLIC_URL is not set.', 'Run `doorsill setup`.');
    if (isLoopback(publicUrl) && !apiUrls.every(isLoopback))
      return failure(`Linear and GitHub cannot reach ${publicUrl}.`, 'Run `doorsill setup`, which explains a tunnel.');
    // Neither provider follows a redirect.
    const response = await fetch(`${publicUrl}/readyz`, { redirect: 'manual', signal: AbortSignal.timeout(10_000) });
    const answer = readiness.safeParse(await response.json().catch(() => undefined)).data;
    if (!answer)
      return failure(`${publicUrl}/readyz answers HTTP ${response.status}, and not as Doorsill does.`, forward);
    if (answer.status === 503)
      return failure(`Doorsill is there, and not ready. ${answer.detail}`, 'Mend what it waits for.');
    return ok(`${publicUrl} leads to a Doorsill that is ready.`);
  });

  const [apiUrl] = apiUrls;
  if (!apiUrl) return;
  const { host } = new URL(apiUrl);
  yield examine('Clock', `Let this machine reach ${host}.`, async () => {
    const { headers } = await fetch(apiUrl, {
      method: 'HEAD',
      redirect: 'manual',
      signal: AbortSignal.timeout(10_000),
    });
    const ahead = (Date.now() - Date.parse(headers.get('date') ?? '')) / 1000;
    if (Number.isNaN(ahead)) return warning(`${host} did not say what time it is.`, 'Make sure that NTP is on.');
    if (Math.abs(ahead) <= skewSeconds) return ok(`It agrees with ${host}.`);
    const gap = `${span(Math.abs(ahead))} ${ahead > 0 ? 'ahead of' : 'behind'}`;
    return failure(`It is ${gap} ${host}.`, 'Set it, and turn on NTP, as with `timedatectl set-ntp true`.');
  });
}
