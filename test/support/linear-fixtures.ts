import { readdirSync, readFileSync } from 'node:fs';

const folder = new URL('../fixtures/linear/', import.meta.url);

export type LinearFixture = Record<string, unknown> & { webhookTimestamp: number; agentSession?: { id: string } };

export const linearFixtureNames = readdirSync(folder).map((file) => file.replace(/\.json$/, ''));

export function linearFixture(name: string): LinearFixture {
  return JSON.parse(readFileSync(new URL(`${name}.json`, folder), 'utf8'));
}
