import { Router } from 'express';
import { parseOrRefuse } from '../domain/fields.js';
import { handOff } from '../store/hand-off.js';
import type { ApiDependencies } from './dependencies.js';
import { handOffRequest, idPath } from './schemas.js';
import { wakeTurns } from './wake-turns.js';

export function topicRoutes(api: ApiDependencies): Router {
  const { db, callers, log } = api;
  return Router().post('/:id/handoff', async (request, response) => {
    const { id } = parseOrRefuse(idPath, request.params);
    const { to } = parseOrRefuse(handOffRequest, request.body);
    const { topic, manager, cancelled } = await handOff(db, id, to, await callers.anyone(request));
    await wakeTurns(api, cancelled);
    log.info({ topicId: id, agent: manager }, 'Topic handed off');
    response.json({ topic: { id, name: topic.name, channelId: topic.channelId }, manager });
  });
}
