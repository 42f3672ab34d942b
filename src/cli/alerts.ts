import { callServer } from './call-server.js';
import type { OutputFlags } from './print.js';

export async function list({ json }: OutputFlags): Promise<void> {
  const alerts = await callServer((client) => client.listAlerts());
  if (json) return console.log(JSON.stringify(alerts, null, 2));
  if (alerts.length === 0) return console.log('No alerts.');
  for (const { id, raisedAt, message, remedy } of alerts)
    console.log(`${id}  ${raisedAt}\n  ${message}\n  ${remedy}\n`);
}

export async function dismiss(id: string): Promise<void> {
  await callServer((client) => client.dismissAlert(id));
  console.log('Dismissed.');
}
