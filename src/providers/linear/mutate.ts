import { z } from 'zod';
import { Unavailable } from '../../platform/failures.js';
import type { LinearApi } from './client.js';
import { isRepeatedWrite } from './errors.js';

const outcome = z
  .record(z.string(), z.object({ success: z.literal(true) }))
  .refine((fields) => Object.keys(fields).length > 0);

/** Runs a mutation that selects `success`. One that Linear refuses because it already holds its ID has succeeded. */
export async function mutate(api: LinearApi, text: string, variables: Record<string, unknown>): Promise<void> {
  try {
    if (outcome.safeParse(await api(text, variables)).success) return;
  } catch (error) {
    if (isRepeatedWrite(error)) return;
    throw error;
  }
  throw new Unavailable('Linear answered that the write did not succeed.');
}
