import { z } from 'zod';
import { Refusal } from './failures.js';
import { storable } from './text.js';

/** Any text from outside, made fit to store. */
export const outsideText = z.string().transform(storable);

/** Parses input from outside, or refuses it and names each field at fault. */
export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw new Refusal('invalid', faultsOf(result.error).join('; '));
}

export function faultsOf({ issues }: z.ZodError): string[] {
  return issues.slice(0, 5).map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
}
