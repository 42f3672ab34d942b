import { z } from 'zod';
import { type Route, route } from '../route.js';
import { toolHeaders, tools, topicOfRequest } from '../tools/index.js';
import { readInput } from '../tools/input.js';
import { runTool } from '../tools/tool.js';

const shortened = z.string().optional().describe('Says what was cut, if the answer was too long.');

export const toolRoutes: Route[] = tools.map((tool) =>
  route({
    on: `POST /tools/${tool.name}`,
    summary: tool.description,
    access: 'agent',
    takesTopicToken: true,
    headers: toolHeaders,
    body: tool.input,
    readBody: (given) => readInput(tool, given),
    answer: z.object({ ...tool.result.shape, shortened }),
    handle: ({ api, caller, body, request }) =>
      runTool(tool, { api, agent: caller, input: body, topicId: topicOfRequest(request, caller) }),
  }),
);
