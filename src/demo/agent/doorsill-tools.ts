import type { McpServer } from '@agentclientprotocol/sdk';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

let connected: Promise<Client> | undefined;

/** Calls one of Doorsill's tools on the MCP server that the runner gave the session. */
export async function callTool(servers: McpServer[], name: string, input: Record<string, unknown>): Promise<string> {
  const client = await (connected ??= connect(servers));
  const { content, isError } = await client.callTool({ name, arguments: input });
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
  if (isError) throw new Error(`${name} failed: ${text}`);
  return text;
}

async function connect([server]: McpServer[]): Promise<Client> {
  if (!server || !('url' in server)) throw new Error('The session has no MCP server over HTTP.');
  const headers = Object.fromEntries(server.headers.map(({ name, value }) => [name, value]));
  const client = new Client({ name: 'doorsill-demo-agent', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers } }));
  await client.listTools();
  return client;
}
