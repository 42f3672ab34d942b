import { z } from 'zod';
import { isReservedHandle } from '../domain/accounts.js';
import { outsideText } from '../domain/fields.js';
import { shorten } from '../domain/text.js';

const handle = z
  .string()
  .toLowerCase()
  .transform((text) => text.replace(/^@/, ''))
  .pipe(z.string().regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, 'A handle is 1 to 64 letters, digits, dashes or underscores.'));

export const handlePath = z.object({ handle });
export const idPath = z.object({ id: z.guid('This is not an ID that Doorsill gave out.') });

export const newAgent = z.object({
  handle: handle.refine((name) => !isReservedHandle(name), 'This handle is reserved for Doorsill itself.'),
  role: z.enum(['manager', 'peer']).default('manager'),
  parent: handle.nullish().transform((name) => name ?? undefined),
});

export const turnRequest = z.object({ waitSeconds: z.number().min(0).max(300).default(0) });
/** A blank reply is no reply: Linear would refuse it. */
export const completion = z.object({
  reply: outsideText.nullish().transform((text) => (text?.trim() ? text : undefined)),
});
export const failure = z.object({ error: outsideText.transform((text) => shorten(text, 10_000)) });
export const handOffRequest = z.object({ to: handle });
export const reconcileRequest = z.object({ wait: z.boolean().default(true) });
