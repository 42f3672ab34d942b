import { type Request, Router } from 'express';
import { parseOrRefuse } from '../domain/fields.js';
import { renderPrompt } from '../domain/prompt.js';
import { endTurn, type TurnEnd } from '../store/end-turn.js';
import { getOwnTurn, renewLease } from '../store/turns.js';
import type { ApiDependencies } from './dependencies.js';
import { completion, failure, idPath, turnRequest } from './schemas.js';
import { waitForTurn } from './wait-for-turn.js';
import { wake } from './wake.js';

export function turnRoutes(api: ApiDependencies): Router {
  const { db, callers, leaseSeconds, log } = api;

  async function end(request: Request, outcome: TurnEnd): Promise<void> {
    const { id } = parseOrRefuse(idPath, request.params);
    const unsettled = await endTurn(db, await callers.agent(request), id, outcome);
    if (unsettled) await wake(api, { turns: [unsettled] });
  }

  return Router()
    .post('/', async (request, response) => {
      const turn = await waitForTurn(api, request, response, parseOrRefuse(turnRequest, request.body).waitSeconds);
      if (!turn) return void response.sendStatus(204);
      const { id, agent, topic, items, attempt } = turn;
      response.json({ id, topic, items, prompt: renderPrompt(turn), attempt, leaseSeconds });
      log.info({ turnId: id, agent, topicId: topic.id, items: items.length, attempt }, 'Turn leased');
    })

    .post('/:id/heartbeat', async (request, response) => {
      const agent = await callers.agent(request);
      const { id } = parseOrRefuse(idPath, request.params);
      const renewed = await renewLease(db, id, agent.id, leaseSeconds);
      if (!renewed) await getOwnTurn(db, id, agent.id);
      response.json({ cancelled: !renewed });
    })

    .post('/:id/complete', async (request, response) => {
      await end(request, { state: 'completed', ...parseOrRefuse(completion, request.body) });
      response.json({});
    })

    .post('/:id/fail', async (request, response) => {
      await end(request, { state: 'failed', ...parseOrRefuse(failure, request.body) });
      response.json({});
    });
}
