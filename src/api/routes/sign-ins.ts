import { z } from 'zod';
import type { Caller } from '../../accounts/account.js';
import { linkHours, signIn, signInLink } from '../../accounts/sign-in.js';
import { issueLinkCode, listSignIns, revokeAllSignIns, revokeSignIn } from '../../accounts/sign-ins.js';
import { namedUser } from '../../accounts/users.js';
import { Refusal } from '../../platform/failures.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { handlePath, idPath } from '../schemas.js';

/** Whose sign-ins the caller may see and end. Null is everyone's. */
const reachOf = (caller: Caller): string | null => (caller === 'admin' || caller.isAdmin ? null : caller.id);

export const signInRoutes: Route[] = [
  route({
    on: 'POST /users/:handle/link',
    summary: `Make a link that signs a user in to the web app once, within ${linkHours} hours. It replaces their last.`,
    access: 'admin',
    params: handlePath,
    answer: z.object({ link: z.string() }),
    async handle({ api, params, request }) {
      const code = await issueLinkCode(api.db, (await namedUser(api.db, params.handle)).id);
      api.log.info({ user: params.handle }, 'Sign-in link made');
      return { link: signInLink(api.publicUrl ?? `${request.protocol}://${request.host}`, code) };
    },
  }),

  listRoute({
    on: 'GET /sign-ins',
    summary: "List the browsers in which you are signed in. An admin sees everyone's.",
    access: 'person',
    item: signIn,
    async read({ api, caller }) {
      const current = caller === 'admin' ? undefined : caller.signInId;
      return (await listSignIns(api.db, reachOf(caller))).map((one) => ({ ...one, current: one.id === current }));
    },
  }),

  route({
    on: 'DELETE /sign-ins/:id',
    summary: "End one of your sign-ins. An admin can end anyone's.",
    access: 'person',
    params: idPath,
    async handle({ api, caller, params: { id } }) {
      if (!(await revokeSignIn(api.db, id, reachOf(caller))))
        throw new Refusal('not-found', `You have no sign-in ${id}.`);
    },
  }),

  route({
    on: 'DELETE /users/:handle/sign-ins',
    summary: 'Sign a user out everywhere, and void their unused link.',
    access: 'admin',
    params: handlePath,
    async handle({ api, params }) {
      await revokeAllSignIns(api.db, (await namedUser(api.db, params.handle)).id);
      api.log.info({ user: params.handle }, 'User signed out');
    },
  }),
];
