import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { createDocument, type ZodOpenApiOperationObject, type ZodOpenApiPathsObject } from 'zod-openapi';
import { accessRules } from './callers.js';
import type { Route } from './route.js';
import { routes } from './routes/index.js';

const problem = z
  .object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() })
  .meta({ id: 'Problem', description: 'RFC 9457. For an invalid request, `detail` names each field at fault.' });

const binary = { content: { 'application/octet-stream': { schema: z.string().meta({ format: 'binary' }) } } };

export function openApiDocument(): ReturnType<typeof createDocument> {
  const paths: ZodOpenApiPathsObject = {};
  for (const route of routes) {
    const [method = '', path = ''] = route.on.replace(/:(\w+)/g, '{$1}').split(' ');
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation(route) };
  }
  return createDocument({
    openapi: '3.1.0',
    info: { title: 'Doorsill', version: '1' },
    servers: [{ url: '/api/v1' }],
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths,
  });
}

function operation({
  summary,
  access,
  takesTopicToken,
  params,
  query,
  headers,
  body,
  answer,
  streams,
  bytes,
  statuses = [answer ? 200 : 204],
}: Route): ZodOpenApiOperationObject {
  const json = (schema: z.ZodType): object => ({ content: { 'application/json': { schema } } });
  const successes = statuses.map((status) => [
    status,
    {
      description: STATUS_CODES[status],
      ...(answer && status !== 204 && json(answer)),
      ...(bytes === 'answer' && binary),
      ...(streams && { content: { 'text/event-stream': { schema: z.string() } } }),
    },
  ]);
  return {
    summary,
    description: `Needs ${accessRules[access].token}.${takesTopicToken ? ' A topic token serves for its own topic.' : ''}`,
    requestParams: {
      ...(params && { path: params as z.ZodObject }),
      ...(query && { query: query as z.ZodObject }),
      ...(headers && { header: headers }),
    },
    ...(body && { requestBody: { content: { 'application/json': { schema: body } } } }),
    ...(bytes === 'request' && { requestBody: binary }),
    responses: {
      ...Object.fromEntries(successes),
      default: { description: 'It was not carried out.', content: { 'application/problem+json': { schema: problem } } },
    },
  };
}
