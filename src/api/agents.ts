import { Router } from 'express';
import { parseOrRefuse } from '../domain/fields.js';
import { addAgent } from '../store/add-agent.js';
import { listRoster, namedAgent } from '../store/agents.js';
import { removeAgent } from '../store/remove-agent.js';
import { issueToken } from '../store/tokens.js';
import type { ApiDependencies } from './dependencies.js';
import { handlePath, newAgent } from './schemas.js';
import { wake } from './wake.js';

export function agentRoutes(api: ApiDependencies): Router {
  const { db, callers, log } = api;
  return Router()
    .use(async (request, _response, next) => {
      await callers.admin(request);
      next();
    })

    .post('/', async (request, response) => {
      const { id, handle, role, token, homeChannelId } = await addAgent(db, parseOrRefuse(newAgent, request.body));
      log.info({ agent: handle }, 'Agent added');
      response.status(201).json({ id, handle, role, token, homeChannelId });
    })

    .get('/', async (_request, response) => {
      response.json({ agents: await listRoster(db) });
    })

    .delete('/:handle', async (request, response) => {
      const { handle } = parseOrRefuse(handlePath, request.params);
      await wake(api, await removeAgent(db, handle));
      log.info({ agent: handle }, 'Agent removed');
      response.sendStatus(204);
    })

    .post('/:handle/token', async (request, response) => {
      const { id, handle } = await namedAgent(db, parseOrRefuse(handlePath, request.params).handle);
      const token = await issueToken(db, id);
      log.info({ agent: handle }, 'Token rotated');
      response.json({ handle, token });
    });
}
