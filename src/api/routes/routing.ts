import { z } from 'zod';
import { explainRoute, findRuleSubject } from '../../routing/explain.js';
import * as answers from '../answers.js';
import { ruleKinds } from '../../providers/tracker.js';
import { listRules, removeRule, setRule } from '../../routing/rules.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { handle, idPath, optional, profileName, prose, repoList } from '../schemas.js';

const kind = z.enum(ruleKinds);
const rule = z.object({
  id: z.uuid(),
  kind,
  name: z.string(),
  linearIds: z.array(z.string()),
  to: z.string().describe('Empty if the rule names no Manager.'),
  repos: z.array(z.string()).optional(),
  profile: z.string().optional(),
});

export const routingRoutes: Route[] = [
  route({
    on: 'POST /routes',
    summary:
      'Give new issues with a label, or in a project or team, or work that is asked for in a repository, a Manager, repositories or a profile. ' +
      'It replaces any rule for the same one.',
    access: 'admin',
    body: z
      .object({
        kind,
        name: prose(256).describe("A label's or project's name, a team's key, a UUID, or a repository's owner/name."),
        to: optional(handle),
        repos: optional(repoList.min(1, 'Give at least one, or leave it out.')),
        profile: optional(profileName),
        mustBeNew: optional(z.boolean()).describe(
          'Answer 409, and replace nothing, if there is a rule for the same one.',
        ),
      })
      .refine(({ to, repos, profile }) => to ?? repos ?? profile, {
        path: ['to'],
        error: 'Give it, repos or profile.',
      }),
    statuses: [201],
    answer: rule.extend({
      replaced: z.array(rule).optional().describe('The rules that it took the place of, if any.'),
    }),
    async handle({ api, body: { kind, name, to = '', mustBeNew, ...sets } }) {
      const subject = await findRuleSubject(api.forges, kind, name.trim());
      const set = await setRule(api.db, { kind, to, ...sets, name: subject.name, linearIds: subject.ids }, mustBeNew);
      api.log.info({ rule: set }, 'Routing rule set');
      return set;
    },
  }),

  listRoute({
    on: 'GET /routes',
    summary: 'List the routing rules, in the order in which they are tried.',
    access: 'admin',
    item: rule,
    read: async ({ api }) =>
      (await listRules(api.db)).sort((a, b) => ruleKinds.indexOf(a.kind) - ruleKinds.indexOf(b.kind)),
  }),

  route({
    on: 'DELETE /routes/:id',
    summary: 'Remove a routing rule. Issues that it has placed stay where they are.',
    access: 'admin',
    params: idPath,
    handle: ({ api, params }) => removeRule(api.db, params.id),
  }),

  route({
    on: 'GET /routes/why',
    summary: 'Say why an issue went where it did or, if it has not been placed, where it would go.',
    access: 'person',
    query: z.object({ issue: prose(2000).describe('Its identifier, URL or UUID, or owner/name#7.') }),
    answer: answers.topicWork.extend({
      placed: z.boolean(),
      agent: z.string(),
      reason: z.string(),
      topicId: z.uuid().optional(),
    }),
    handle: ({ api, query }) => explainRoute(api.db, api.forges, query.issue),
  }),
];
