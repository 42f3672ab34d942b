import type { RequestError, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { shortNames } from '../options.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { gemini } from './gemini.js';
import { type AgentEvent, commonModels, type KnownAgent, type Outage } from './known-agent.js';
import { opencode } from './opencode.js';

const goose: KnownAgent = {
  program: 'goose',
  arguments: ['acp'],
  greetsAs: 'goose',
  inSandbox: {
    variables: new RegExp(`^(GOOSE_\\w+|${commonModels.variables})$`),
    hosts: commonModels.hosts,
    files: ['config.yaml', 'secrets.yaml'].map((name) => ({
      under: '.config',
      movedBy: 'XDG_CONFIG_HOME',
      path: `goose/${name}`,
    })),
  },
};

export const knownAgents: Record<(typeof shortNames)[number], KnownAgent> = { claude, codex, opencode, gemini, goose };
const all = Object.values(knownAgents);

export function findKnownAgent(greetsAs: string | undefined): KnownAgent | undefined {
  return all.find((agent) => agent.greetsAs === greetsAs);
}

export function readUpdate(update: SessionUpdate): AgentEvent[] {
  return all.map((agent) => agent.readUpdate?.(update)).find(Boolean) ?? [{ is: 'update', update }];
}

export function readNotification(method: string, params: unknown): AgentEvent[] {
  return all.map((agent) => agent.readNotification?.(method, params)).find(Boolean) ?? [];
}

export function readError(error: RequestError): Outage | undefined {
  return all.map((agent) => agent.readError?.(error)).find(Boolean);
}

export function marksOwnTool(call: ToolCallUpdate): boolean {
  return all.some((agent) => agent.marksOwnTool?.(call));
}
