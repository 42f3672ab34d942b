import { randomUUID } from 'node:crypto';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { routes } from '../../src/api/routes/index.js';
import { githubSubjects } from '../support/forge-subjects.js';
import { peopleScenes } from '../support/people.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

interface Operation {
  parameters?: { in: string; name: string; required?: boolean; schema: object }[];
  requestBody?: { content: Record<string, { schema: object }> };
  responses: Record<string, { description: string; content?: Record<string, { schema: object }> }>;
}

const doorsill = await sharedDeployment(longLease);
const { person, atWork } = await peopleScenes(doorsill);
const served = await (await fetch(`${doorsill.url}/api/v1/openapi.json`)).text();
const document = JSON.parse(served.replaceAll('"#/components/schemas/', '"api#/$defs/'));
const operations = new Map(
  Object.entries<Record<string, Operation>>(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, operation] as const),
  ),
);
const ajv = new Ajv2020({ allErrors: true, strictTypes: false });
addFormats.default(ajv);
ajv.addSchema({ $defs: document.components.schemas }, 'api');

async function call(operation: string, token: string, id = '', body?: object) {
  const [method, path] = operation.replace(/{\w+}/g, id).split(' ');
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(`${doorsill.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
  const isJson = response.headers.get('Content-Type')?.includes('json');
  return { status: response.status, answer: await (isJson ? response.json() : response.body?.cancel()) };
}

test('the document needs no token, and has every route once', () => {
  expect(document.openapi).toBe('3.1.0');
  expect([...operations.keys()].sort()).toEqual(routes.map(({ on }) => on.replace(/:(\w+)/g, '{$1}')).sort());
});

test('every schema in it is sound, and every path declares its parameters', () => {
  for (const [name, { parameters = [], requestBody, responses }] of operations) {
    const bodies = [requestBody, ...Object.values(responses)].flatMap((part) => Object.values(part?.content ?? {}));
    for (const { schema } of [...parameters, ...bodies])
      expect([name, ajv.validateSchema(schema)]).toEqual([name, true]);
    const inPath = parameters.filter((parameter) => parameter.in === 'path' && parameter.required);
    expect(inPath.map((parameter) => `{${parameter.name}}`)).toEqual(name.match(/{\w+}/g) ?? []);
  }
  const named = new Set(served.match(/(?<="#\/components\/schemas\/)[^"]+/g));
  expect(Object.keys(document.components.schemas)).toEqual(expect.arrayContaining([...named]));
});

test("a tool's operation declares its fields and the topic's header", () => {
  expect(operations.get('POST /tools/create_issue')).toMatchObject({
    parameters: [{ in: 'header', name: 'Doorsill-Topic' }],
    requestBody: { content: { 'application/json': { schema: { required: ['repo', 'title'] } } } },
  });
});

test('the server has every operation, and none of them without a token', async () => {
  for (const name of operations.keys()) {
    expect([name, await call(name, 'wrong', randomUUID())]).toMatchObject([name, { status: 401 }]);
    expect(JSON.stringify([name, await call(name, person.token, randomUUID())])).not.toMatch(/has no route|"status":5/);
  }
});

test('real answers have the shapes that it gives', async () => {
  const { agent, topicId, turn } = await atWork();
  const pull = githubSubjects(doorsill.github).newPull();
  doorsill.github.review(pull, { verdict: 'approved', comments: [{ path: 'a.ts', line: 1, body: 'Why?' }] });
  doorsill.github.runChecks(pull, [{ name: 'unit', conclusion: 'failure' }]);
  const entries = [{ key: 'a', kind: 'reasoning', text: 'Hm.' }];
  const calls: [operation: string, token: string, id?: string, body?: object][] = [
    ['POST /turns/{id}/log', agent.token, turn.id, { entries }],
    ['POST /tools/ask', agent.token, '', { topicId, questions: [{ text: 'Why?', options: ['So'] }] }],
    ['POST /turns/{id}/complete', agent.token, turn.id, {}],
    ['POST /tools/link_pull_request', agent.token, '', { repo: pull.url }],
    ['POST /tools/read_artifact', agent.token, '', { repo: pull.url }],
    ['POST /tools/create_comment', agent.token, '', { repo: pull.url, body: 'So.' }],
    ['POST /turns', agent.token, '', { waitSeconds: 300 }],
    ['GET /subscriptions', agent.token],
    ['GET /turns/{id}/log', person.token, turn.id],
    ['GET /topics/{id}/messages', person.token, topicId],
    ['GET /topics/{id}/turns', person.token, topicId],
    ['GET /topics/{id}/context', person.token, topicId],
    ['GET /topics', person.token],
    ['GET /channels', person.token],
    ['GET /asks', person.token],
    ['GET /agents', person.token],
    ['GET /users', doorsill.adminToken],
    ['GET /sweeps', doorsill.adminToken],
  ];
  for (const [name, token, id, body] of calls) {
    const { status, answer } = await call(name, token, id, body);
    expect([name, status]).toEqual([name, 200]);
    const validate = ajv.compile(operations.get(name)!.responses[status]!.content!['application/json']!.schema);
    expect([name, validate(answer) || validate.errors]).toEqual([name, true]);
  }
});
