import { type Logger, pino } from 'pino';
import pretty from 'pino-pretty';

/** JSON lines, except at a terminal. */
export function createLog(level: string, file?: string): Logger {
  // Message and stack alone: libraries hang whole requests and connections on their errors.
  const err = (error: unknown): unknown =>
    error instanceof Error ? { message: error.message, stack: error.stack } : error;
  const options = { level, serializers: { err }, timestamp: pino.stdTimeFunctions.isoTime };
  if (file) return pino(options, pino.destination(file));
  return process.stdout.isTTY ? pino(options, pretty({ ignore: 'pid,hostname', singleLine: true })) : pino(options);
}
