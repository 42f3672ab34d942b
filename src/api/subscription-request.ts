import { z } from 'zod';
import * as shapes from '../platform/shapes.js';
import type { Wanted } from '../providers/reader.js';
import { parseReference } from '../providers/reference.js';
import { optional, ownId, providerSchema } from './schemas.js';

const subscriptionFields = z.object({
  provider: providerSchema,
  repo: z.string('Give owner/name on GitHub, or the team key on Linear.').max(2000),
  kind: shapes.kind,
  scope: optional(z.enum(['artifact', 'container'])),
  number: optional(z.int32().positive()),
  project: optional(z.guid("Give the Linear project's UUID.")),
  topicId: optional(ownId),
});

export const subscriptionRequest = subscriptionFields.transform((fields, context): Wanted & { topicId?: string } => {
  const reference = parseReference(fields.repo);
  const { provider, kind, scope = 'artifact', number = reference?.number, project, topicId } = fields;
  const isNamed = reference?.provider === provider;
  const isLinear = provider === 'linear';
  const rules: [isBroken: boolean, field: string, advice: string][] = [
    [!isLinear && !isNamed, 'repo', 'On GitHub it is owner/name, such as acme/app.'],
    [isLinear && !isNamed, 'repo', 'On Linear it is the team key, such as ENG.'],
    [isLinear && kind !== 'issue', 'kind', 'Linear has issues only. Set kind to "issue".'],
    [
      scope === 'artifact' && number === undefined,
      'number',
      'Give the number of the issue or pull request. To hear of new ones instead, set scope to "container".',
    ],
    [
      scope === 'container' && number !== undefined,
      'number',
      'A container has none. Leave it out, or set scope to "artifact".',
    ],
    [
      isLinear && scope === 'container' && !project,
      'project',
      "A Linear container is a project. Give the project's UUID.",
    ],
    [
      !(isLinear && scope === 'container') && project !== undefined,
      'project',
      'Only a Linear container has one. Leave it out.',
    ],
  ];
  for (const [isBroken, field, message] of rules)
    if (isBroken) context.addIssue({ code: 'custom', path: [field], message });

  const shared = { provider, kind, topicId, repo: reference?.repo ?? '' };
  return number === undefined ? { ...shared, scope: 'container', project } : { ...shared, scope: 'artifact', number };
});
