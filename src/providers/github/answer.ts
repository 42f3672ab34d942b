import type { z } from 'zod';
import { Unavailable } from '../../platform/failures.js';

/** Octokit passes on an answer that was cut mid-body as a 200, so nothing is used before it has been through here. */
export function parseAnswer<Schema extends z.ZodType>(schema: Schema, data: unknown): z.output<Schema> {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  throw new Unavailable(
    `GitHub's answer was cut short or malformed (at ${result.error.issues[0]?.path.join('.') || 'its start'}).`,
  );
}
