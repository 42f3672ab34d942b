import type { Readable, Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import split from 'split2';
import { z } from 'zod';
import { cut } from './text.js';

const lineLimit = 32 * 1024 * 1024;
const frame = z.union([
  z.looseObject({ method: z.string() }),
  z.looseObject({ id: z.union([z.number(), z.string()]) }),
]);
/** The end of a prompt, or a request for permission. If one is lost, each side waits for the other. */
const awaited = /^(?=.*"jsonrpc":)(?!.*"id":\s*null).*("stopReason"|"error":\s*\{|"session\/request_permission")/s;

export interface FrameReader {
  onUnread(line: string): void;
  /** Notifications that ACP does not define. */
  onExtension(method: string, params: unknown): void;
  /** How many updates and requests for permission the SDK has passed on. */
  readonly handled: number;
}

export class UnreadableOutput extends Error {}

/** ACP's lines of JSON. The SDK's own reader drops in silence what it cannot parse. */
export function frameStream(input: Writable, output: Readable, reader: FrameReader): Stream {
  const frames = readFrames(output, reader);
  return {
    writable: new WritableStream({ write: (message) => void input.write(`${JSON.stringify(message)}\n`) }),
    readable: new ReadableStream(
      {
        async pull(controller) {
          const { done, value } = await frames.next();
          if (done) controller.close();
          else controller.enqueue(value);
        },
      },
      { highWaterMark: 0 },
    ),
  };
}

async function* readFrames(output: Readable, reader: FrameReader): AsyncGenerator<AnyMessage, void> {
  for await (const line of readLines(output)) {
    const message = parse(line);
    if (!message && awaited.test(line)) {
      throw new UnreadableOutput(
        `The agent wrote a line that is not JSON, in place of a message of ACP: ${cut(line, 500)}`,
      );
    }
    if (!message) {
      if (line.trim()) reader.onUnread(line);
      continue;
    }
    const method = typeof message.method === 'string' ? message.method : '';
    if (method.startsWith('_') && !('id' in message)) {
      reader.onExtension(method, message.params);
      continue;
    }
    const { handled } = reader;
    yield message as AnyMessage;
    // One at a time, or the SDK could hand over an answer ahead of the updates that came just before it.
    await setImmediate();
    if (method.startsWith('session/') && reader.handled === handled) reader.onUnread(line);
  }
}

async function* readLines(output: Readable): AsyncGenerator<string> {
  const lines = output.pipe(split('\n', { maxLength: lineLimit }));
  output.once('close', () => lines.end());
  try {
    yield* lines;
  } catch {
    throw new UnreadableOutput(`The agent wrote a line of more than ${lineLimit / 1024 / 1024} MiB.`);
  }
}

function parse(line: string): Record<string, unknown> | undefined {
  try {
    return frame.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
