import { createServer } from 'node:http';
import { createNodeMiddleware, createProbot } from 'probot';

const probot = createProbot({ overrides: { logLevel: 'warn' } });
const middleware = await createNodeMiddleware((app) => app.onAny(() => {}), {
  probot,
  webhooksPath: '/',
});
const server = createServer((request, response) => void middleware(request, response)).listen(0, '127.0.0.1', () =>
  console.log(JSON.stringify({ msg: 'ready', port: server.address().port })),
);
