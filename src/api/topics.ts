import { Router } from 'express';
import { parseOrRefuse } from '../domain/fields.js';
import { handOff } from '../store/hand-off.js';
import type { ApiDependencies } from './dependencies.js';
import { handOffRequest, idPath } from './schemas.js';
import { wake } from './wake.js';

export function topicRoutes(api: ApiDependencies): Router {
  const { db, callers, log } = api;
  return Router().post('/:id/handoff', async (request, response) => {
    const { id } = parseOrRefuse(idPath, request.params);
    const { to } = parseOrRefuse(handOffRequest, request.body);
    const { topic, manager, disturbed } = await handOff(db, id, to, await callers.anyone(request));
    await wake(api, disturbed);
    log.info({ topicId: id, agent: manager }, 'Topic handed off');
    response.json({ topic: { id, name: topic.name, channelId: topic.channelId }, manager });
  });
}
