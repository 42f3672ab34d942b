import type { Deployment } from './deployment.js';

const series = /^doorsill_webhooks_(\w+)_total\{provider="linear"(?:,reason="(\w+)")?\} (\d+)$/gm;

/** Each of the Linear endpoint's counters, by a name such as `accepted` or `dropped stale_timestamp`. */
async function readCounters({ url, adminToken }: Deployment): Promise<Map<string, number>> {
  const response = await fetch(`${url}/metrics`, { headers: { Authorization: `Bearer ${adminToken}` } });
  const found = [...(await response.text()).matchAll(series)];
  return new Map(found.map(([, outcome, reason = '', count]) => [`${outcome} ${reason}`.trim(), Number(count)]));
}

/** Posts to the Linear endpoint. `counted` names each counter that moved, once for each step. */
export async function postCounted(doorsill: Deployment, request: { headers: Record<string, string>; body: string }) {
  const before = await readCounters(doorsill);
  const response = await fetch(`${doorsill.url}/webhooks`, { method: 'POST', ...request });
  const { detail } = (await response.json()) as { detail?: string };
  const counted = [...(await readCounters(doorsill))].flatMap(([name, count]) =>
    Array<string>(count - before.get(name)!).fill(name),
  );
  return { status: response.status, counted, detail };
}
