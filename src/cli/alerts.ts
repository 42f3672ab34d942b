import { callServer } from './call-server.js';
import { type OutputFlags, print } from './print.js';

export async function list(flags: OutputFlags): Promise<void> {
  const alerts = await callServer((client) => client.listAlerts());
  const entries = alerts.map(({ id, raisedAt, message, remedy }) => `${id}  ${raisedAt}\n  ${message}\n  ${remedy}\n`);
  print(alerts, flags, entries.join('\n') || 'No alerts.');
}

export async function dismiss(id: string): Promise<void> {
  await callServer((client) => client.dismissAlert(id));
  console.log('Dismissed.');
}
