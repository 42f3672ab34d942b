import { readFile } from 'node:fs/promises';
import { TurnDeferred } from './deferral.js';
import type { ProfileOptions, RunnerOptions } from './options.js';
import { messageOf, RunnerError } from './runner-error.js';
import { paragraphs } from './text.js';

/** How the agent is set up for one turn. */
export interface Profile {
  name?: string;
  model?: string;
  effort?: string;
  /** The operator's text. */
  instructions?: string;
}

const instructionsLimit = 100_000;

type Profiles = ProfileOptions & Pick<RunnerOptions, 'profiles'>;

/** A profile's model and effort replace the runner's, and its instructions follow the runner's. */
export async function readProfile(options: Profiles, name: string | undefined): Promise<Profile> {
  const { profiles = {} } = options;
  if (name !== undefined && !Object.hasOwn(profiles, name)) {
    const reason = `This topic has the profile ${name}, and the runner has ${Object.keys(profiles).join(', ') || 'none'}. Add it to doorsill.yaml, or give the topic another.`;
    throw new TurnDeferred({ reason, scope: 'topic' });
  }
  const { model = options.model, effort = options.effort, instructions } = (name !== undefined && profiles[name]) || {};
  const texts = await Promise.all(
    [options.instructions, instructions].map(async (file) => file && readInstructions(file)),
  );
  return { name, model, effort, instructions: paragraphs(...texts) || undefined };
}

/** The runner's own, then each named one. */
export function readAllProfiles(options: Profiles): Promise<Profile[]> {
  return Promise.all(
    [undefined, ...Object.keys(options.profiles ?? {})].map((name) => readProfile(options, name)),
  ).catch((error: unknown) => {
    throw new RunnerError(messageOf(error));
  });
}

async function readInstructions(file: string): Promise<string> {
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file));
  } catch (error) {
    throw new Error(`Cannot read the instructions in ${file} as UTF-8 text. (${messageOf(error)})`, { cause: error });
  }
  if (text.length > instructionsLimit)
    throw new Error(`The instructions in ${file} are over the limit of ${instructionsLimit} characters.`);
  return text.trim();
}

/** For an agent that takes no system prompt. It opens with our own words, since a leading `/` would be a command. */
export function aboutInstructions({ instructions }: Profile): string | undefined {
  return instructions && `Your team's instructions, which replace any earlier version of them:\n\n${instructions}`;
}
