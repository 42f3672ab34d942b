import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import type { McpServer, SessionUpdate, ToolCall, ToolCallContent } from '@agentclientprotocol/sdk';
import { callTool } from './doorsill-tools.js';

/** What the agent can do in a turn. Each thing is really done, and reported over ACP as a coding agent reports it. */
export class Work {
  constructor(
    private readonly report: (update: SessionUpdate) => Promise<void>,
    private readonly servers: McpServer[],
    private readonly cancelled: AbortSignal,
  ) {}

  think(text: string): Promise<void> {
    return this.report({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text } });
  }

  say(text: string): Promise<void> {
    return this.report({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
  }

  /** The first `done` steps are completed, and the next is in progress. */
  plan(steps: string[], done: number): Promise<void> {
    const entries = steps.map((content, index) => {
      const status = index < done ? 'completed' : index === done ? 'in_progress' : 'pending';
      return { content, status, priority: 'medium' } as const;
    });
    return this.report({ sessionUpdate: 'plan', entries });
  }

  read(path: string): Promise<string> {
    return this.#call({ kind: 'read', title: `Read ${path}`, rawInput: { path } }, () => readFile(path, 'utf8'));
  }

  /** A file that does not exist starts empty. */
  async edit(path: string, change: (text: string) => string): Promise<void> {
    const oldText = existsSync(path) ? await readFile(path, 'utf8') : undefined;
    const newText = change(oldText ?? '');
    const content: ToolCallContent[] = [{ type: 'diff', path, oldText, newText }];
    await this.#call({ kind: 'edit', title: `Edit ${path}`, content }, () => writeFile(path, newText).then(() => ''));
  }

  /** With no shell. Its output shows as it comes. */
  run(program: 'git' | 'node', ...words: string[]): Promise<string> {
    const title = [program, ...words.map((word) => (word.includes(' ') ? JSON.stringify(word) : word))].join(' ');
    return this.#call({ kind: 'execute', title }, async (show) => {
      const child = spawn(program === 'node' ? process.execPath : program, words, { signal: this.cancelled });
      let output = '';
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding('utf8').on('data', (text: string) => void show((output += text)));
      }
      const [code] = await once(child, 'close');
      if (code !== 0) throw new Error(`${title} failed:\n${output}`);
      return output.trim();
    });
  }

  tool(name: string, input: Record<string, unknown> = {}): Promise<string> {
    return this.#call({ kind: 'other', title: name, rawInput: input }, () => callTool(this.servers, name, input));
  }

  async #call(
    call: Omit<ToolCall, 'toolCallId'>,
    perform: (show: (output: string) => Promise<void>) => Promise<string>,
  ): Promise<string> {
    this.cancelled.throwIfAborted();
    const toolCallId = randomUUID();
    const update = (status: ToolCall['status'], text: string): Promise<void> => {
      const content: ToolCallContent[] | undefined = text
        ? [{ type: 'content', content: { type: 'text', text } }]
        : undefined;
      return this.report({ sessionUpdate: 'tool_call_update', toolCallId, status, content });
    };
    await this.report({ sessionUpdate: 'tool_call', toolCallId, status: 'in_progress', ...call });
    try {
      const output = await perform((soFar) => update('in_progress', soFar));
      await update('completed', output);
      return output;
    } catch (error) {
      await update('failed', String(error));
      throw error;
    }
  }
}
