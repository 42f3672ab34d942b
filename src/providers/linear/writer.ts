import { uuidOf } from '../../platform/digest.js';
import { Refusal } from '../../platform/failures.js';
import { stamp } from '../stamp.js';
import type { ForgeWriter, Write, Written } from '../writer.js';
import { type AskLinear, linearTimeoutMs, read } from './ask.js';
import type { CallLinear, LinearApi } from './client.js';
import { mutate } from './mutate.js';
import { mutations } from './mutations.js';
import { commentQuery, issueQuery, teamQuery } from './queries.js';

export function createLinearWriter(linear: CallLinear, ask: AskLinear): ForgeWriter {
  return {
    // What is created has the write's ID, and Linear refuses a second one with it.
    settleMs: 0,
    find: async () => undefined,

    async locatePlace(repo) {
      const [team] = (await ask(teamQuery, { key: repo })).teams.nodes;
      if (!team)
        throw new Refusal(
          'invalid',
          `repo: Linear shows the app no team with the key ${repo}. For GitHub, give owner/name.`,
        );
      return { provider: 'linear', id: team.id, repo: team.key };
    },

    async create(write, claim) {
      linear.spare();
      await claim();
      return linear(linearTimeoutMs, (api) => create(api, write));
    },
  };
}

async function create(api: LinearApi, { id, agent, request }: Write): Promise<Written> {
  const body = stamp(request.body, agent);
  if (request.make === 'issue') {
    const { placeId: teamId, title, project: projectId, parentId, blockerIds = [] } = request;
    // It joins its parent last, or a running epic could start it before it has its blockers.
    const joinsLater = parentId !== undefined && blockerIds.length > 0;
    const input = { id, teamId, title, description: body, projectId, parentId: joinsLater ? undefined : parentId };
    await mutate(api, mutations.createIssue, { input });
    for (const issueId of blockerIds) {
      const relation = { id: uuidOf(id, issueId), issueId, relatedIssueId: id, type: 'blocks' };
      await mutate(api, mutations.createRelation, { input: relation });
    }
    if (joinsLater) await mutate(api, mutations.updateIssue, { id, input: { parentId } });
    const { number, url } = (await read(api, issueQuery, { id, comments: 1 })).issue;
    return { artifactId: id, kind: 'issue', number, url };
  }
  if (request.make !== 'comment') throw new Refusal('invalid', 'repo: Linear has no pull requests.');
  // Threads are one level deep, so a reply to a reply goes under its parent.
  const parent = request.replyTo ? (await read(api, commentQuery, { id: request.replyTo })).comment : undefined;
  const parentId = parent?.parent?.id ?? request.replyTo;
  await mutate(api, mutations.createComment, { input: { id, issueId: request.on.artifactId, body, parentId } });
  return { ...request.on, url: (await read(api, commentQuery, { id })).comment.url };
}
