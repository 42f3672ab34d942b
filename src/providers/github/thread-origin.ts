// The conversation of an issue or a pull request, or one of its inline threads, as an origin.
import { z } from 'zod';
import type { Account } from '../../accounts/account.js';
import { mentionedHandles } from '../../platform/shared/mentions.js';
import { uuidOf } from '../../platform/digest.js';
import { ifRefused } from '../../platform/failures.js';
import type { OriginAdapter } from '../../status/origin-adapter.js';
import { providers } from '../provider.js';
import type { ForgeReader } from '../reader.js';
import { markAsStatus } from '../stamp.js';
import type { GitHub } from './client.js';
import { ConditionalReads } from './conditional.js';
import { askGraphQL } from './graphql.js';
import { mentionsApp } from './mentions.js';
import { writerOf } from './normalise.js';
import { readThread } from './read-thread.js';
import * as shapes from './shapes.js';
import type { AppSlug } from './slug.js';
import { isSaidInThread, tellsOfRunner, threadComment } from './thread-comment.js';
import { writeAccessCheck } from './trust.js';

/** Seeded by a migration. */
const account: Account = {
  id: '00000000-0000-4000-8000-000000000003',
  handle: providers.github.bridgeHandle,
  kind: 'system',
};

const whoMayAnswer = 'This still needs an answer.';

export const reactionMutation = `mutation React($id: ID!) {
  addReaction(input: { subjectId: $id, content: EYES }) { clientMutationId }
}`;

export function githubThreadOrigin(github: GitHub, reader: ForgeReader, slug: AppSlug): OriginAdapter {
  // Names that the operator trusts have their text shown, and still give no work.
  const mayWrite = writeAccessCheck(github, []);

  /** A repository can have been made public since its thread began. */
  async function isPublicNow(repo: string): Promise<boolean> {
    return shapes.isPublic(await new ConditionalReads(github, repo, {}).get('', shapes.repository));
  }

  return {
    provider: 'github',
    form: 'thread',
    account,
    policy: () => ({ isMinimal: false, keepAlive: null, spareMs: 0, whoMayAnswer }),
    // GitHub ends any request after ten seconds, and its lists can lag a little.
    settleMs: 12_000,
    // Only people with write access are heard at all.
    mayGrantFor: async () => true,

    async screen({ thread, prompt: { author, role, text } }) {
      const isWriter = author !== null && (await mayWrite(thread?.on?.repo ?? '', author));
      const name = await slug.read();
      if (isWriter) return { isForApp: role === 'delegation' || mentionsApp(text, name), mayBeSession: false };
      return {
        isForApp: false,
        mayBeSession: false,
        lacksAccess: role === 'delegation' || mentionedHandles(text).includes(name),
      };
    },

    async acknowledge({ thread, prompt }) {
      const [repo, variables] = [thread?.on?.repo ?? '', { id: prompt.nodeId }];
      // A comment that is gone, or a thread that is locked, is no reason to hold anything back.
      await askGraphQL(github, {
        repo,
        query: reactionMutation,
        variables,
        data: z.unknown(),
        needs: '"Issues: write"',
      }).catch(ifRefused(undefined));
    },

    complete: (event) => readThread(github, reader, event),

    async send({ id, thread, topicUrl }, update, timeoutMs) {
      const notAfter = performance.now() + timeoutMs;
      if (!thread?.on || !isSaidInThread(update)) return;
      const { repo, number } = thread.on;
      const statusId = uuidOf(id, update.cause);
      const list = `/${thread.rootId ? 'pulls' : 'issues'}/${number}/comments`;

      if (typeof update.sentMsAgo === 'number') {
        // An hour early, for the difference between our clock and GitHub's.
        const since = encodeURIComponent(new Date(Date.now() - update.sentMsAgo - 3_600_000).toISOString());
        const recent = await new ConditionalReads(github, repo, {}).all(
          `${list}?since=${since}`,
          z.array(shapes.comment),
        );
        for (const by of recent.map(writerOf)) if (by.statusId === statusId && (await reader.isOurs(repo, by))) return;
      }
      const isPublic = tellsOfRunner(update) && (await isPublicNow(repo));
      const body = markAsStatus(threadComment(update, { slug: await slug.read(), isPublic, topicUrl }), statusId);
      const path = `/repos/${repo}${list}${thread.rootId ? `/${thread.rootId}/replies` : ''}`;
      await github.request({ repo, method: 'POST', path, body: { body }, notAfter });
    },
  };
}
