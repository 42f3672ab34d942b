import { z } from 'zod';
import { asTyped } from '../text.js';

/** Each message completes a sentence that begins with the setting's name. */
function wholeNumber(min: number, max: number, example: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}, such as ${example}.`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
}

/** With no trailing slash, ready to have a path added. */
function baseUrl(example: string): z.ZodType<string> {
  const error = `must be an http or https URL with no query or password, such as ${example}.`;
  return z
    .url({ protocol: /^https?$/, error, abort: true })
    .transform((text) => new URL(text))
    .refine((url) => !url.search && !url.hash && !url.username && !url.password, { error })
    .transform((url) => url.origin + url.pathname.replace(/\/+$/, ''));
}

export function isLoopback(url: string): boolean {
  return ['localhost', '127.0.0.1', '[::1]'].includes(new URL(url).hostname);
}

function apiUrl(standard: string): z.ZodType<string> {
  return baseUrl(standard)
    .refine((url) => url.startsWith('https:') || isLoopback(url), 'must use https, unless it is on loopback.')
    .default(standard);
}

const appId = z
  .string()
  .regex(/^[\w.]+$/, "must be the App ID from the App's settings page, such as 123456.")
  .optional();
const list = z.string().transform((text) =>
  text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean),
);

/** Every setting that is not a secret. A secret is given as `NAME` or `NAME_FILE`. */
export const serverSettings = z.object({
  DOORSILL_HOST: z.string().default('127.0.0.1'),
  DOORSILL_PORT: wholeNumber(0, 65_535, 7420).default(7420),
  DOORSILL_WORKER_PORT: wholeNumber(0, 65_535, 7421).optional(),
  DOORSILL_PUBLIC_URL: baseUrl('https://doorsill.example.com').optional(),
  DOORSILL_DATA_DIR: z.string().optional(),
  DOORSILL_LEASE_SECONDS: wholeNumber(1, 86_400, 60).default(60),
  DOORSILL_AUTOMATIC_TURN_CAP: wholeNumber(1, 1_000_000, 25).default(25),
  DOORSILL_TURNS_PER_HOUR: wholeNumber(1, 1_000_000, 30).default(30),
  DOORSILL_RETRY_SECONDS: list
    .refine(
      (waits) => waits.length === 4 && waits.every((wait) => /^\d{1,5}$/.test(wait)),
      'must be the four waits between five attempts, in whole seconds, such as 1,30,150,420.',
    )
    .transform((waits) => waits.map(Number))
    .default([1, 30, 150, 420]),
  // At least one, since Slack takes a message a second.
  DOORSILL_NOTICE_SECONDS: wholeNumber(1, 3600, 5).default(5),
  DOORSILL_EPIC_CONCURRENCY: wholeNumber(1, 200, 3).default(3),
  DOORSILL_EPIC_STACKING: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['on', 'off'], 'must be on or off.'))
    .default('off'),
  DOORSILL_RECONCILE_MINUTES: wholeNumber(1, 10_080, 30).default(30),
  // Longer than Temporal's retention, so that a delivery that can still be retried has its text.
  DOORSILL_KEEP_DAYS: wholeNumber(31, 36_500, 90).default(90),
  DOORSILL_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error'], 'must be debug, info, warn or error.').default('info'),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must be a Postgres URL, such as postgres://user:password@host:5432/doorsill.')
    .optional(),
  TEMPORAL_ADDRESS: z
    .string()
    .regex(/^[^/\s]+$/, 'must be a host and port with no scheme, such as temporal.example.com:7233.')
    .optional(),
  TEMPORAL_UI_URL: baseUrl('https://cloud.temporal.io').optional(),
  LINEAR_OAUTH_CLIENT_ID: z.string().optional(),
  LINEAR_SIGN_IN_CLIENT_ID: z.string().optional(),
  LINEAR_STATUS: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['status', 'link'], 'must be status or link.'))
    .default('status'),
  LINEAR_TRIGGERS: list
    .refine(
      (names) => names.length > 0 && names.every((name) => ['sessions', 'comments'].includes(name)),
      'must be sessions, comments, or both with a comma between.',
    )
    .transform((names) => names as ('sessions' | 'comments')[])
    .default(['sessions']),
  LINEAR_TRIGGER_LABEL: z.string().transform(asTyped).optional(),
  LINEAR_BLOCKERS: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['wait', 'ignore'], 'must be wait or ignore.'))
    .default('ignore'),
  LINEAR_EPIC_LABEL: z.string().transform(asTyped).optional(),
  // At three or four requests each, these fit in Linear's 5,000 beside sessions and sweeps.
  LINEAR_WRITES_PER_HOUR: wholeNumber(10, 1_000_000, 1000).default(1000),
  LINEAR_API_URL: apiUrl('https://api.linear.app'),
  LINEAR_WEB_URL: apiUrl('https://linear.app'),
  LINEAR_UPLOADS_URL: apiUrl('https://uploads.linear.app'),
  GITHUB_APP_ID: appId,
  GITHUB_REVIEW_APP_ID: appId,
  GITHUB_TRUSTED_AUTHORS: list.default([]),
  GITHUB_TRIGGERS: list
    .transform((names) => (names.join() === 'none' ? [] : names))
    .refine(
      (names) => names.every((name) => ['mentions', 'label'].includes(name)),
      'must be mentions, label, both with a comma between, or none.',
    )
    .transform((names) => names as ('mentions' | 'label')[])
    .default([]),
  GITHUB_TRIGGER_LABEL: z.string().transform(asTyped).default('doorsill'),
  GITHUB_GATEWAY: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['auto', 'on', 'off'], 'must be auto, on or off.'))
    .default('auto'),
  // GitHub allows 500. The rest is for reactions and answers to mentions.
  GITHUB_WRITES_PER_HOUR: wholeNumber(10, 1_000_000, 400).default(400),
  GITHUB_API_URL: apiUrl('https://api.github.com'),
  GITHUB_WEB_URL: apiUrl('https://github.com'),
});

export const clientSettings = serverSettings
  .pick({ DOORSILL_DATA_DIR: true, DOORSILL_PORT: true, GITHUB_WEB_URL: true })
  .extend({
    DOORSILL_URL: baseUrl('http://127.0.0.1:7420').optional(),
  });
