// The least that a durable bridge on this stack can do. It checks no signature and has no database.
import { fileURLToPath } from 'node:url';
import { Client } from '@temporalio/client';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import express from 'express';

const { LINEAR_API_URL, LINEAR_TOKEN, TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE: namespace } = process.env;
const taskQueue = 'floor';

async function think(agentSessionId) {
  const response = await fetch(`${LINEAR_API_URL}/graphql`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${LINEAR_TOKEN}`, 'Content-Type': 'application/json' },
    body: JSON.stringify({
      query: 'mutation think($input: AgentActivityCreateInput!) { agentActivityCreate(input: $input) { success } }',
      variables: { input: { agentSessionId, content: { type: 'thought', body: 'On it.' } } },
    }),
  });
  await response.json();
}

Runtime.install({ logger: new DefaultLogger('WARN') });
const connection = await NativeConnection.connect({ address: TEMPORAL_ADDRESS });
const client = new Client({ connection, namespace });
const workflowsPath = fileURLToPath(new URL('floor-workflow.js', import.meta.url));
const worker = await Worker.create({ connection, namespace, taskQueue, workflowsPath, activities: { think } });

const server = express()
  .post('/', express.json(), async (request, response) => {
    const workflowId = request.get('Linear-Delivery');
    await client.workflow.start('floor', {
      workflowId,
      taskQueue,
      args: [request.body.agentSession.id],
      requestEagerStart: true,
    });
    response.json({ outcome: 'accepted' });
  })
  .listen(0, '127.0.0.1', () => console.log(JSON.stringify({ msg: 'ready', port: server.address().port })));
await worker.run();
