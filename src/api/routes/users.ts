import { z } from 'zod';
import { issueToken } from '../../accounts/tokens.js';
import { addUser, listUsers, namedUser, removeUser, setAdmin } from '../../accounts/users.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { handlePath, newHandle } from '../schemas.js';

const user = z.object({ id: z.uuid(), handle: z.string(), admin: z.boolean() });

export const userRoutes: Route[] = [
  route({
    on: 'GET /me',
    summary: 'Say whose token this is.',
    access: 'anyone',
    takesTopicToken: true,
    answer: z.object({
      kind: z.enum(['admin', 'user', 'agent', 'system']),
      handle: z.string().nullable(),
      admin: z.boolean(),
      topicId: z.uuid().optional().describe('For a topic token: the one topic that it opens.'),
    }),
    handle: async ({ caller }) =>
      caller === 'admin'
        ? { kind: caller, handle: null, admin: true }
        : { kind: caller.kind, handle: caller.handle, admin: caller.isAdmin === true, topicId: caller.onlyTopicId },
  }),

  route({
    on: 'POST /users',
    summary: 'Add a person, who can write, answer asks and stop topics.',
    access: 'admin',
    body: z.object({ handle: newHandle, admin: z.boolean().default(false) }),
    statuses: [201],
    answer: user.extend({ token: z.string() }),
    async handle({ api, body }) {
      const added = await addUser(api.db, body);
      api.log.info({ user: added.handle, admin: added.admin }, 'User added');
      return added;
    },
  }),

  listRoute({
    on: 'GET /users',
    summary: 'List the users.',
    access: 'admin',
    item: user,
    read: ({ api }) => listUsers(api.db),
  }),

  route({
    on: 'PUT /users/:handle',
    summary: 'Make a user an admin, or a member.',
    access: 'admin',
    params: handlePath,
    body: z.object({ admin: z.boolean() }),
    answer: user,
    async handle({ api, params, body: { admin } }) {
      const named = await namedUser(api.db, params.handle);
      await setAdmin(api.db, named.id, admin);
      api.log.info({ user: named.handle, admin }, 'Role changed');
      return { ...named, admin };
    },
  }),

  route({
    on: 'DELETE /users/:handle',
    summary: 'Remove a user.',
    access: 'admin',
    params: handlePath,
    async handle({ api, params }) {
      await removeUser(api.db, (await namedUser(api.db, params.handle)).id);
      api.log.info({ user: params.handle }, 'User removed');
    },
  }),

  route({
    on: 'POST /users/:handle/token',
    summary: "Replace a user's token.",
    access: 'admin',
    params: handlePath,
    answer: z.object({ handle: z.string(), token: z.string() }),
    async handle({ api, params: { handle } }) {
      const token = await issueToken(api.db, (await namedUser(api.db, handle)).id);
      api.log.info({ user: handle }, 'Token rotated');
      return { handle, token };
    },
  }),
];
