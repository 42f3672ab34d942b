import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { onTestFinished } from 'vitest';
import type { TestAgent } from './deployment.js';

/** The official MCP client, connected until the test ends. */
export async function connectMcp({ url, token }: { url: string; token: string }, topicId?: string): Promise<Client> {
  const headers = { Authorization: `Bearer ${token}`, ...(topicId && { 'Doorsill-Topic': topicId }) };
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit: { headers } }));
  return client;
}

/** What a model is shown. A failure is thrown. */
export async function mcpText(client: Client, name: string, input: object = {}): Promise<string> {
  const { isError, content } = await client.callTool({ name, arguments: { ...input } });
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  if (isError) throw new Error(text);
  return text;
}

export type UseTool = <Result = Record<string, unknown>>(name: string, input?: object) => Promise<Result>;

/** The two ways to the same tools. */
export const toolClients: Record<'MCP' | 'HTTP', (agent: TestAgent, topicId?: string) => Promise<UseTool>> = {
  async MCP(agent, topicId) {
    const client = await connectMcp(agent, topicId);
    return async (name, input) => {
      const text = await mcpText(client, name, input);
      return JSON.parse(text.replace(/^<(quote-\w+)[^>]*>\n(.*)\n<\/\1>$/s, '$2'));
    };
  },
  HTTP: async (agent, topicId) => (name, input) => agent.useTool(name, input, topicId),
};
