// The GitHub App itself: what it must be allowed, how it is made, and how it stands.
import { createAppAuth } from '@octokit/auth-app';
import { z } from 'zod';
import { parseAnswer } from './answer.js';
import { createOctokit } from './client.js';
import { appRefused, type GitHubApp, readPrivateKey } from './credentials.js';
import { statusOf, toFailure } from './errors.js';
import { eventReaders } from './events.js';

export const neededPermissions = {
  metadata: 'read',
  issues: 'write',
  pull_requests: 'write',
  checks: 'read',
  statuses: 'read',
  actions: 'read',
} as const;

export const neededEvents = Object.keys(eventReaders).toSorted();

const grants = z.object({ permissions: z.record(z.string(), z.string()), events: z.array(z.string()) });
const app = grants.extend({ slug: z.string(), html_url: z.url() });
const installation = grants.extend({
  html_url: z.url(),
  account: z.object({ login: z.string().optional() }).nullable(),
  suspended_at: z.string().nullable(),
});
const created = app.extend({ id: z.int(), pem: z.string(), webhook_secret: z.string() });

export type Grants = z.output<typeof grants>;
export type AppStanding = z.output<typeof app> & {
  installations: z.output<typeof installation>[];
  webhookUrl: string | undefined;
};

export async function readApp(apiUrl: string, { appId, privateKey }: GitHubApp): Promise<AppStanding> {
  const octokit = createOctokit(apiUrl);
  const { token } = await createAppAuth({ appId, privateKey: await readPrivateKey(privateKey) })({ type: 'app' });
  const headers = { authorization: `bearer ${token}` };
  try {
    const described = parseAnswer(app, (await octokit.request('GET /app', { headers })).data);
    const installations = await octokit.paginate({ method: 'GET', url: '/app/installations', headers, per_page: 100 });
    // An App whose webhook is off has no such settings.
    const hook = await octokit.request('GET /app/hook/config', { headers }).catch((error: unknown) => {
      if (statusOf(error) !== 404) throw error;
    });
    return {
      ...described,
      installations: parseAnswer(z.array(installation), installations),
      webhookUrl: hook?.data.url,
    };
  } catch (error) {
    if (![401, 404].includes(statusOf(error) ?? 0)) throw toFailure(error);
    throw appRefused(privateKey);
  }
}

export function appManifest(name: string, publicUrl: string, redirectUrl: string): object {
  return {
    name,
    url: publicUrl,
    description: 'Lets AI agents hear of reviews, comments and checks, and answer them.',
    public: false,
    redirect_url: redirectUrl,
    hook_attributes: { url: `${publicUrl}/webhooks/github`, active: true },
    default_permissions: neededPermissions,
    default_events: neededEvents,
  };
}

/** Trades the code that ends the manifest flow for the new App's secrets. A code works once. */
export async function claimApp(apiUrl: string, code: string): Promise<z.output<typeof created>> {
  try {
    const { data } = await createOctokit(apiUrl).request('POST /app-manifests/{code}/conversions', { code });
    return parseAnswer(created, data);
  } catch (error) {
    throw toFailure(error);
  }
}
