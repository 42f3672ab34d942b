import { z } from 'zod';
import { Refusal } from '../../platform/failures.js';
import { codeHostOf, configured } from '../../providers/forges.js';
import { codeProvider } from '../../providers/provider.js';
import { linkByBranch, registerBranch } from '../../subscriptions/branches.js';
import { locatePlace } from '../../subscriptions/locate.js';
import { refresh } from '../../subscriptions/refresh.js';
import * as answers from '../answers.js';
import { type Route, route } from '../route.js';
import { branchName, idPath } from '../schemas.js';
import { placeNamed } from '../tools/fields.js';
import { wake } from '../wake.js';

export const branchRoutes: Route[] = [
  route({
    on: 'POST /topics/:id/branches',
    summary:
      "Register a branch as the topic's. A pull request from it is then linked and subscribed, whoever opens it.",
    access: 'agent',
    params: idPath,
    body: z.object({ repo: z.string().max(2000), branch: branchName }),
    answer: answers.nothing,
    async handle({ api, caller, params, body: { repo, branch } }) {
      const { db, forges } = api;
      configured(forges.readers, codeProvider);
      const place = await locatePlace(db, forges, caller, placeNamed({ repo, provider: codeProvider }));
      if (branch === place.defaultBranch)
        throw new Refusal('invalid', "branch: It is the repository's default branch.");
      await registerBranch(db, caller, params.id, place, branch);

      for (const pull of await codeHostOf(forges).openPullsFrom(place, branch)) {
        const cursorId = await linkByBranch(db, place.id, pull);
        const read = cursorId ? await refresh(db, forges.readers, { cursorId, part: 'whole' }) : undefined;
        await wake(api, { subscriptionIds: read?.toWake, topicIds: [params.id, ...(read?.topicIds ?? [])] });
      }
      return {};
    },
  }),
];
