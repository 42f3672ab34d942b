import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';
import type { IssueLinks, LinkedIssue } from '../issue-graph.js';
import { teamKeySchema } from '../reference.js';
import type { AskLinear } from './ask.js';
import { finishedTypes } from './normalise.js';
import { query } from './queries.js';
import { id } from './shapes.js';

const fields = 'identifier title team { key } state { name type }';

const linked = z
  .object({
    identifier: id,
    title: outsideText,
    team: z.object({ key: teamKeySchema }),
    state: z.object({ name: outsideText, type: z.string() }),
  })
  .transform(({ team, state, ...named }): LinkedIssue => ({
    ...named,
    team: team.key,
    state: state.name,
    isOpen: !finishedTypes.includes(state.type),
  }));

const linksQuery = query(
  `query Links($id: String!) {
    issue(id: $id) {
      parent { ${fields} }
      children(first: 250) { nodes { ${fields} } }
      inverseRelations(first: 250) { nodes { type issue { ${fields} } } }
    }
  }`,
  z.object({
    issue: z.object({
      parent: linked.nullable(),
      children: z.object({ nodes: z.array(linked) }),
      inverseRelations: z.object({ nodes: z.array(z.object({ type: z.string(), issue: linked })) }),
    }),
  }),
);

/** Linear lists the newest first, and a plan reads better as it was written. */
export async function readLinks(ask: AskLinear, id: string): Promise<IssueLinks> {
  const { parent, children, inverseRelations } = (await ask(linksQuery, { id })).issue;
  return {
    parent,
    children: children.nodes.toReversed(),
    blockedBy: inverseRelations.nodes.flatMap(({ type, issue }) => (type === 'blocks' ? issue : [])).toReversed(),
  };
}
