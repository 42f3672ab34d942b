import type { SessionConfigOption } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { AcpAgent } from './acp-agent.js';
import { choicesOf, type OpenedSession } from './acp-modes.js';
import type { Profile } from './profiles.js';

const categories = { model: 'model', effort: 'thought_level' } as const;

/** How Gemini CLI offers its models, from before ACP had options. */
const olderModels = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(z.object({ modelId: z.string(), name: z.string() })),
  }),
});
const olderModelsId = 'session/set_model';

export class NotOffered extends Error {}

function optionsOf(opened: OpenedSession): SessionConfigOption[] {
  const given = opened.configOptions ?? [];
  const models = olderModels.safeParse(opened).data?.models;
  if (!models || given.some(({ category }) => category === 'model')) return given;
  const options = models.availableModels.map(({ modelId, name }) => ({ value: modelId, name }));
  return [
    ...given,
    {
      id: olderModelsId,
      name: 'Model',
      category: 'model',
      type: 'select',
      currentValue: models.currentModelId,
      options,
    },
  ];
}

/** The model and effort that a session has now. */
export function tuningOf(opened: OpenedSession): Profile {
  const current = (category: string): string | undefined => {
    const option = optionsOf(opened).find((one) => one.category === category);
    return option?.type === 'select' ? option.currentValue : undefined;
  };
  return { model: current(categories.model), effort: current(categories.effort) };
}

/**
 * Gives a session the profile's model and effort, and returns it as it then is. What the profile leaves out is put
 * back to `usual`, where that is on offer. The model goes first, since it decides which efforts there are.
 */
export async function applyProfile(
  agent: AcpAgent,
  begun: OpenedSession,
  profile: Profile,
  usual: Profile,
  signal: AbortSignal,
): Promise<OpenedSession> {
  let opened = begun;
  for (const setting of ['model', 'effort'] as const) {
    const wanted = (profile[setting] ?? usual[setting])?.toLowerCase();
    const option = optionsOf(opened).find(({ category }) => category === categories[setting]);
    const choices = option?.type === 'select' ? choicesOf(option) : [];
    const choice =
      choices.find(({ value }) => value.toLowerCase() === wanted) ??
      choices.find(({ name }) => name.toLowerCase() === wanted);
    if (option && choice && choice.value !== option.currentValue)
      opened = { ...opened, configOptions: await choose(agent, opened, option.id, choice.value, signal) };
    if (choice || profile[setting] === undefined) continue;
    const offered =
      choices.length > 0
        ? `It offers: ${choices.map(({ value }) => value).join(', ')}.`
        : `It offers no choice of ${setting} over ACP.`;
    throw new NotOffered(
      `The agent does not offer the ${setting} ${profile[setting]}${profile.name ? ` of the profile ${profile.name}` : ''}. ${offered}`,
    );
  }
  return opened;
}

/** Resolves with all of the session's options. */
async function choose(
  agent: AcpAgent,
  opened: OpenedSession,
  configId: string,
  value: string,
  signal: AbortSignal,
): Promise<SessionConfigOption[]> {
  const { sessionId } = opened;
  if (configId !== olderModelsId)
    return (await agent.request('session/set_config_option', { sessionId, configId, value }, signal)).configOptions;
  await agent.setModel(sessionId, value, signal);
  return optionsOf(opened).map((option) =>
    option.id === configId && option.type === 'select' ? { ...option, currentValue: value } : option,
  );
}
