import { z } from 'zod';
import { Refusal } from '../../platform/failures.js';
import { parseReference } from '../../providers/reference.js';
import { ruleKinds } from '../../domain/routing.js';
import { configured } from '../../forge/forges.js';
import { linearTimeoutMs } from '../../providers/linear/ask.js';
import { findRuleSubject, readRoutingFacts } from '../../providers/linear/routing-reads.js';
import { listRules, removeRule, setRule } from '../../routing/rules.js';
import { findPlacedIssue } from '../../conversations/issues.js';
import { resolveResponder } from '../../store/session/place.js';
import { type Route, route } from '../route.js';
import { handle, idPath, prose } from '../schemas.js';

const kind = z.enum(ruleKinds);
const rule = z.object({ id: z.uuid(), kind, name: z.string(), linearIds: z.array(z.string()), to: z.string() });

export const routingRoutes: Route[] = [
  route({
    on: 'POST /routes',
    summary:
      'Send new issues with a label, or in a project or team, to a Manager. It replaces any rule for the same one.',
    access: 'admin',
    body: z.object({
      kind,
      name: prose(256).describe("A label's or project's name, a team's key, or a UUID."),
      to: handle,
    }),
    statuses: [201],
    answer: rule,
    async handle({ api, body: { kind, name, to } }) {
      configured(api.forges.readers, 'linear');
      const set = await setRule(api.db, {
        kind,
        to,
        ...(await findRuleSubject(api.forges.askLinear, kind, name.trim())),
      });
      api.log.info({ rule: set }, 'Routing rule set');
      return set;
    },
  }),

  route({
    on: 'GET /routes',
    summary: 'List the routing rules, in the order in which they are tried.',
    access: 'admin',
    answer: z.object({ rules: z.array(rule) }),
    async handle({ api }) {
      return { rules: (await listRules(api.db)).sort((a, b) => ruleKinds.indexOf(a.kind) - ruleKinds.indexOf(b.kind)) };
    },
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
    query: z.object({ issue: prose(2000).describe('Its identifier, URL or UUID.') }),
    answer: z.object({ placed: z.boolean(), agent: z.string(), reason: z.string(), topicId: z.uuid().optional() }),
    async handle({ api: { db, forges }, query }) {
      const reference = parseReference(query.issue);
      const name = reference?.number ? `${reference.repo}-${reference.number}` : query.issue;
      const known = await findPlacedIssue(db, name);
      if (known) return { placed: true, ...known };

      configured(forges.readers, 'linear');
      const { issueId, facts } = await forges
        .linear(linearTimeoutMs, (api) => readRoutingFacts(api, name))
        .catch((error: unknown) => {
          throw error instanceof Refusal ? new Refusal('not-found', `Linear shows the app no issue ${name}.`) : error;
        });
      // It may have been placed under an earlier identifier.
      const moved = await findPlacedIssue(db, issueId);
      if (moved) return { placed: true, ...moved };
      const { agent, reason } = await resolveResponder(db, issueId, { facts });
      return { placed: false, agent, reason };
    },
  }),
];
