import { type Route, route } from '../route.js';
import { toolHeaders, tools, topicOfRequest } from '../tools/index.js';
import { readInput } from '../tools/input.js';
import { runTool } from '../tools/tool.js';

export const toolRoutes: Route[] = tools.map((tool) =>
  route({
    on: `POST /tools/${tool.name}`,
    summary: tool.description,
    access: 'agent',
    takesTopicToken: true,
    headers: toolHeaders,
    body: tool.input,
    readBody: (given) => readInput(tool, given),
    answer: tool.result,
    handle: ({ api, caller, body, request }) =>
      runTool(tool, { api, agent: caller, input: body, topicId: topicOfRequest(request, caller) }),
  }),
);
