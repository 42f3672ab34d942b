import { readdirSync, readFileSync } from 'node:fs';
import { DoorsillClient } from '../../src/client/index.js';
import { packageFile } from '../../src/platform/package-file.js';

export const releaseFile = (...path: string[]): string => packageFile(['test/fixtures/releases', ...path].join('/'));
export const releases = readdirSync(releaseFile());
export const readJson = (...path: string[]) => JSON.parse(readFileSync(releaseFile(...path), 'utf8'));

/** What people and the agent can read of the stored data, by tokens that only the dump knows. */
export async function readEverything(url: string, tokens: { user: string; agent: string }) {
  const [user, agent] = [new DoorsillClient(url, tokens.user), new DoorsillClient(url, tokens.agent)];
  const topics = (await user.listTopics()).sort((a, b) => a.id.localeCompare(b.id));
  return {
    topics,
    messages: await Promise.all(topics.map(({ id }) => user.listMessages(id))),
    turns: await Promise.all(topics.map(({ id }) => user.listTurns(id))),
    users: await user.listUsers(),
    routes: await user.listRoutes(),
    asks: await user.listAsks(),
    alerts: await user.listAlerts(),
    parked: await user.listParked(),
    subscriptions: await agent.listSubscriptions(),
  };
}
