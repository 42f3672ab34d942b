import type { NewSessionResponse, SessionConfigSelect, SessionConfigSelectOption } from '@agentclientprotocol/sdk';
import type { AcpAgent } from './acp-agent.js';
import { type ToolKind, toolKinds } from './options.js';
import { RunnerError } from './runner-error.js';

export type OpenedSession = Pick<NewSessionResponse, 'sessionId' | 'modes' | 'configOptions'>;

/** The modes that keep to `allow`, best first. Undefined leaves the agent in its own. */
export function modesFor(
  { known, isSandboxed }: Pick<AcpAgent, 'known' | 'isSandboxed'>,
  allow: readonly ToolKind[],
): string[] | undefined {
  const openMode = isSandboxed ? known?.inSandbox.openMode : undefined;
  if (!openMode) return allow.length > 0 ? known?.askingModes?.(allow) : undefined;
  if (toolKinds.every((kind) => allow.includes(kind))) return [openMode];
  throw new RunnerError(
    `${known?.program} asks only to leave a sandbox of its own, which does not start inside Doorsill's. ` +
      'Set allow to all, or turn the sandbox off.',
  );
}

/** Puts a session in the first of `wanted` that it offers, through its options or else ACP's older modes. */
export async function enterMode(
  agent: AcpAgent,
  { sessionId, modes, configOptions }: OpenedSession,
  wanted: string[],
  signal: AbortSignal,
): Promise<void> {
  const option = configOptions?.find(({ category }) => category === 'mode');
  const offered =
    option?.type === 'select'
      ? choicesOf(option).map(({ value }) => value)
      : (modes?.availableModes.map(({ id }) => id) ?? []);
  const mode = wanted.find((one) => offered.includes(one));
  if (!mode) {
    throw new RunnerError(
      `--allow needs the agent's mode ${wanted.join(' or ')}, and it offers ${offered.join(', ') || 'none'}. ` +
        'Use the release that its short name installs.',
    );
  }
  if (option) await agent.request('session/set_config_option', { sessionId, configId: option.id, value: mode }, signal);
  else await agent.request('session/set_mode', { sessionId, modeId: mode }, signal);
}

export function choicesOf({ options }: SessionConfigSelect): SessionConfigSelectOption[] {
  return options.flatMap((one) => ('group' in one ? one.options : [one]));
}
