import { z } from 'zod';
import { type Route, route } from '../route.js';
import { tools, topicOfRequest, withoutNulls } from '../tools/index.js';
import { runTool, topicHeader } from '../tools/tool.js';

export const toolRoutes: Route[] = tools.map((tool) =>
  route({
    on: `POST /tools/${tool.name}`,
    summary: `${tool.description} The header ${topicHeader} names the conversation's topic.`,
    access: 'agent',
    body: z.preprocess(withoutNulls, tool.input),
    answer: tool.result,
    handle: ({ api, caller, body, request }) =>
      runTool(tool, { api, agent: caller, input: body, topicId: topicOfRequest(request) }),
  }),
);
