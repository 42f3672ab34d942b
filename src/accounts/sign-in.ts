import { z } from 'zod';
import { time } from '../platform/shapes.js';

/** Linear is asked only at sign-in, so its days are also how long a member who has left keeps access. */
export const signInDays = { link: 30, linear: 7 } as const;
export const linkHours = 24;

/** One browser in which a user is signed in. */
export const signIn = z
  .object({
    id: z.uuid(),
    user: z.string(),
    method: z.enum(['link', 'linear']),
    userAgent: z.string(),
    createdAt: time,
    expiresAt: time,
    current: z.boolean().describe('It is the one that made this request.'),
  })
  .meta({ id: 'SignIn' });
export type SignIn = z.infer<typeof signIn>;

/** Why "Sign in with Linear" let nobody in. The browser is given only this word, so no URL can put text on the page. */
export type SignInProblem = 'declined' | 'expired' | 'outsider' | 'removed' | 'unavailable';

/** The code is in the fragment, which reaches no log, and which a chat's link preview cannot use up. */
export function signInLink(baseUrl: string, code: string): string {
  return `${baseUrl}/sign-in#${code}`;
}

/** The nearest thing to a name that a handle can be. */
export function handleFrom(name: string): string {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return (plain.match(/[a-z0-9]+/g) ?? ['member']).join('-').slice(0, 50);
}
