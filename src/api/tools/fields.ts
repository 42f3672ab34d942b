import { z } from 'zod';
import { Refusal } from '../../platform/failures.js';
import * as shapes from '../../platform/shapes.js';
import type { ArtifactKind } from '../../providers/artifact.js';
import type { Provider } from '../../providers/provider.js';
import type { Wanted } from '../../providers/reader.js';
import { parseReference, type Reference } from '../../providers/reference.js';
import { ownId, providerSchema, requestId } from '../schemas.js';

const repoForms = { github: 'owner/name on GitHub', linear: 'a team key on Linear, such as ENG' };
const repoHelp = `${repoForms.github}, or ${repoForms.linear}`;

export const repo = z.string(`Give ${repoHelp}.`).max(2000).describe(`${repoHelp}.`);
export const topicId = ownId.optional().describe('Leave it out for the topic of this conversation.');
export const repeatable = {
  requestId: requestId.optional().describe('Leave it out, unless an error gave you one to repeat a call with.'),
};

export const artifactFields = {
  repo: repo.describe(`${repoHelp}. The URL of the issue or pull request also serves, in place of repo and number.`),
  number: z.coerce
    .number('It is a whole number, such as 42.')
    .int()
    .positive()
    .max(2 ** 31 - 1)
    .optional()
    .describe('Its number. For ENG-42 it is 42.'),
  kind: shapes.kind.optional().describe('Found out if you leave it out.'),
  provider: providerSchema.optional().describe('Found out from repo if you leave it out.'),
};

export function placeNamed({ repo, provider }: { repo: string; provider?: Provider }): Reference {
  const reference = parseReference(repo);
  if (reference && (!provider || provider === reference.provider)) return reference;
  throw new Refusal('invalid', `repo: Give ${provider ? repoForms[provider] : repoHelp}.`);
}

export function artifactNamed(input: {
  repo: string;
  provider?: Provider;
  number?: number;
  kind?: ArtifactKind;
}): Wanted & { scope: 'artifact' } {
  const { provider, repo, number = input.number } = placeNamed(input);
  if (number === undefined) throw new Refusal('invalid', 'number: Give the number of the issue or pull request.');
  if (number !== (input.number ?? number))
    throw new Refusal('invalid', `number: repo names ${number}, not ${input.number}. Give only one of them.`);
  if (provider === 'linear' && input.kind === 'pull_request') {
    throw new Refusal('invalid', 'repo: Pull requests are on GitHub, so give owner/name.');
  }
  return { scope: 'artifact', provider, repo, number, kind: input.kind };
}
