import { toNodeHandler } from '@modelcontextprotocol/node';
import { type CallToolResult, createMcpHandler, Server, type Tool as McpTool } from '@modelcontextprotocol/server';
import type { Request, Response } from 'express';
import { z } from 'zod';
import type { Account } from '../accounts/account.js';
import { quote } from '../conversations/quote.js';
import { markToolsListed } from '../conversations/topics.js';
import { Refusal, Unavailable } from '../platform/failures.js';
import type { ApiDependencies } from './dependencies.js';
import { tools, topicOfRequest } from './tools/index.js';
import { readInput } from './tools/input.js';
import { runTool } from './tools/tool.js';

const listing = tools.map(({ name, description, input, readOnly = false }) => ({
  name,
  description,
  inputSchema: z.toJSONSchema(input, { io: 'input', target: 'draft-7' }) as McpTool['inputSchema'],
  annotations: { readOnlyHint: readOnly, destructiveHint: false },
}));

/** Stateless: each request has a server of its own, bound to the caller and the conversation. */
export async function serveMcp(
  api: ApiDependencies,
  agent: Account,
  request: Request,
  response: Response,
): Promise<void> {
  const topicId = topicOfRequest(request, agent);
  const handler = createMcpHandler(() => {
    const server = new Server({ name: 'doorsill', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', async () => {
      if (topicId) await markToolsListed(api.db, topicId, agent.id);
      return { tools: listing };
    });
    server.setRequestHandler('tools/call', ({ params }) =>
      callTool(api, agent, topicId, params.name, params.arguments ?? {}),
    );
    return server;
  });
  await toNodeHandler(handler)(request, response, request.body);
}

/** A failure is a result too, so that the model reads it and can put it right. */
async function callTool(
  api: ApiDependencies,
  agent: Account,
  topicId: string | undefined,
  name: string,
  given: unknown,
): Promise<CallToolResult> {
  try {
    const tool = tools.find((known) => known.name === name);
    if (!tool)
      throw new Refusal(
        'not-found',
        `There is no such tool. There are: ${tools.map((known) => known.name).join(', ')}.`,
      );
    const result = await runTool(tool, { api, agent, topicId, input: readInput(tool, given) });
    const json = JSON.stringify(result, null, 1);
    return { content: [{ type: 'text', text: tool.quotes ? quote(json, { from: tool.quotes }) : json }] };
  } catch (error) {
    const isExpected = error instanceof Refusal || error instanceof Unavailable;
    if (!isExpected) api.log.error({ err: error, tool: name }, 'Tool failed');
    const text = isExpected ? error.message : 'Doorsill could not finish this call. It is safe to try again shortly.';
    return { isError: true, content: [{ type: 'text', text }] };
  }
}
