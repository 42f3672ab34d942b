import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { z } from 'zod';
import { OperatorError } from '../platform/operator-error.js';
import { type Ports, portSchema } from './ports.js';

const settingsSchema = z.object({
  env: z.object({
    default: z.object({ port: portSchema, 'ui-port': portSchema }),
    'dynamic-config': z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).default({}),
  }),
});

export interface TemporalSettings {
  ports: Ports<'grpc' | 'ui'>;
  /** The arguments that make the server follow the file. */
  args: string[];
}

/** Reads the two things in `temporal-dev.yaml` that the server cannot act on by itself: a choice of ports, and a list. */
export async function readTemporalSettings(file: string): Promise<TemporalSettings> {
  try {
    const { env } = settingsSchema.parse(parse(await readFile(file, 'utf8')));
    const dynamicConfig = Object.entries(env['dynamic-config']).map(
      ([key, value]) => `--dynamic-config-value=${key}=${JSON.stringify(value)}`,
    );
    return {
      ports: { grpc: env.default.port, ui: env.default['ui-port'] },
      args: ['--env-file', file, ...dynamicConfig],
    };
  } catch (cause) {
    const problem = cause instanceof z.ZodError ? z.prettifyError(cause) : String(cause);
    throw new OperatorError(`Correct or restore ${file}:\n${problem}`, { cause });
  }
}
