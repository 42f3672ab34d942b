// Fields that several requests share.
import { z } from 'zod';
import { isReservedHandle } from '../accounts/account.js';
import { outsideText } from '../platform/fields.js';
import { profileNameForm, repoNameForm, reposPerTopic } from '../platform/shared/repositories.js';
import { providerIds } from '../providers/provider.js';

/** Models and scripts send null for what they leave out. */
export function optional<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodType<z.output<Schema> | undefined, z.input<Schema> | null | undefined> {
  return schema.nullish().transform((value) => value ?? undefined);
}

export const handle = z
  .string('Give a handle.')
  .toLowerCase()
  .transform((text) => text.replace(/^@/, ''))
  .pipe(z.string().regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, 'A handle is 1 to 64 letters, digits, dashes or underscores.'));
export const newHandle = handle.refine(
  (name) => !isReservedHandle(name),
  'This handle is reserved for Doorsill itself.',
);
export const providerSchema = z.enum(providerIds);
export const ownId = z.guid('This is not an ID that Doorsill gave out.');

export const handlePath = z.object({ handle });
export const idPath = z.object({ id: ownId });

/** How many rows a query may ask for. */
export function pageSize(usual: number, most: number): z.ZodType<number> {
  return z.coerce.number().int().min(1).max(most).default(usual);
}

export const waitSeconds = z.number().min(0).max(300).default(0);
export const requestId = z
  .string()
  .regex(/^[\w.:-]{1,128}$/, 'It is 1 to 128 letters, digits, dots, colons or dashes.');

/** Text that says something, within a limit in characters. */
export function prose(limit: number): z.ZodType<string, string> {
  return z.string('It is needed, as text.').max(limit).regex(/\S/, 'It must not be blank.').pipe(outsideText);
}

export const messageText = prose(1_000_000);

export const question = z.object({
  text: prose(20_000).describe('The question, in Markdown.'),
  options: z
    .array(z.object({ value: prose(256), label: optional(prose(256)) }))
    .max(100)
    .default([])
    .describe('Answers to choose from. A person may also answer in words.'),
});
export const branchName = z
  .string()
  .regex(/^(?!-)[^\0- ~^:?*[\\]{1,255}$/, "Give a branch's name, with no remote or owner before it.");

const timeHelp = 'Give a time in ISO 8601 with its zone, such as 2026-03-01T09:00:00Z.';
export const instant = z.iso
  .datetime({ offset: true, error: timeHelp, abort: true })
  .regex(/^[12].*(Z|[+-](0\d|1[0-4]):\d\d)$/, 'This time is out of range.');

export const repoList = z
  .array(z.string().regex(repoNameForm, 'Give owner/name.'))
  .max(reposPerTopic, `A topic has at most ${reposPerTopic} repositories.`);

export const profileName = z
  .string()
  .regex(profileNameForm, "A profile's name is 1 to 64 small letters, digits, dots, dashes or underscores.");
