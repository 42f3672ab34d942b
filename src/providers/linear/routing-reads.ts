import { z } from 'zod';
import { Refusal } from '../../platform/failures.js';
import { outsideText } from '../../platform/fields.js';
import type { RoutingFacts, TrackerRuleKind } from '../tracker.js';
import { type AskLinear, read } from './ask.js';
import type { LinearApi } from './client.js';
import { query } from './queries.js';
import { id } from './shapes.js';

const withId = z.object({ id });

const factsQuery = query(
  'query RoutingFacts($id: String!) { issue(id: $id) { id team { id } project { id } labels(first: 250) { nodes { id } } } }',
  z.object({
    issue: z.object({ id, team: withId, project: withId.nullish(), labels: z.object({ nodes: z.array(withId) }) }),
  }),
);

/** `issue` is its UUID or its identifier. */
export async function readRoutingFacts(
  api: LinearApi,
  issue: string,
): Promise<{ issueId: string; facts: RoutingFacts }> {
  const { id, team, project, labels } = (await read(api, factsQuery, { id: issue })).issue;
  return {
    issueId: id,
    facts: { label: labels.nodes.map((label) => label.id), project: project ? [project.id] : [], team: [team.id] },
  };
}

const matches = z.object({ found: z.object({ nodes: z.array(z.object({ id, name: outsideText })) }) });
const lookUp = (field: string, filter: string, name: string) =>
  query(
    `query Find($filter: ${filter}) { found: ${field}(filter: $filter, first: 100) { nodes { id name: ${name} } } }`,
    matches,
  );

const subjectQueries = {
  label: lookUp('issueLabels', 'IssueLabelFilter', 'name'),
  project: lookUp('projects', 'ProjectFilter', 'name'),
  team: lookUp('teams', 'TeamFilter', 'key'),
};

/** From a label's or project's name, a team's key, or the UUID of any of them. */
export async function findRuleSubject(
  ask: AskLinear,
  kind: TrackerRuleKind,
  given: string,
): Promise<{ name: string; ids: string[] }> {
  const filter = z.guid().safeParse(given).success
    ? { id: { eq: given } }
    : { [kind === 'team' ? 'key' : 'name']: { eqIgnoreCase: given } };
  const { nodes } = (await ask(subjectQueries[kind], { filter })).found;
  if (!nodes[0])
    throw new Refusal(
      'invalid',
      `name: Linear shows the app no ${kind} ${kind === 'team' ? 'with the key' : 'named'} "${given}".`,
    );
  if (kind === 'project' && nodes.length > 1) {
    throw new Refusal(
      'invalid',
      `name: Several projects have that name. Give one's UUID: ${nodes.map((node) => node.id).join(', ')}.`,
    );
  }
  return { name: nodes[0].name, ids: nodes.map((node) => node.id) };
}

const suggestion = z.object({ repositoryFullName: z.string(), confidence: z.number() });

const suggestionsQuery = query(
  `query RepositorySuggestions($id: String!, $candidates: [CandidateRepository!]!) {
    issueRepositorySuggestions(issueId: $id, candidateRepositories: $candidates) {
      suggestions { repositoryFullName confidence }
    }
  }`,
  z.object({ issueRepositorySuggestions: z.object({ suggestions: z.array(suggestion) }) }),
);

export async function suggestRepositories(
  api: LinearApi,
  id: string,
  hostname: string,
  repos: string[],
): Promise<string[]> {
  const candidates = repos.map((repositoryFullName) => ({ hostname, repositoryFullName }));
  const { suggestions } = (await read(api, suggestionsQuery, { id, candidates })).issueRepositorySuggestions;
  return suggestions.sort((a, b) => b.confidence - a.confidence).map(({ repositoryFullName }) => repositoryFullName);
}
