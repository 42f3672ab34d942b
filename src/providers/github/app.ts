// The GitHub App itself: what it must be allowed, how it is made, and how it stands.
import { createAppAuth } from '@octokit/auth-app';
import { z } from 'zod';
import { parseAnswer } from './answer.js';
import { createOctokit } from './client.js';
import { appRefused, type GitHubApp, readPrivateKey } from './credentials.js';
import { statusOf, toFailure } from './errors.js';
import { eventReaders, laterEvents } from './events.js';
import { gatewayPermissions, missingPermissions, neededPermissions, reviewerPermissions } from './permissions.js';

const grants = z.object({ permissions: z.record(z.string(), z.string()), events: z.array(z.string()) });
const account = z.object({ login: z.string().optional(), type: z.string().optional() }).nullish();
const app = grants.extend({ slug: z.string(), html_url: z.url(), owner: account });
const installation = grants
  .extend({ html_url: z.url(), account, suspended_at: z.string().nullable() })
  .transform(({ account, ...rest }) => ({ ...rest, owner: account?.login ?? 'an enterprise' }));
const created = app.extend({ id: z.int(), pem: z.string(), webhook_secret: z.string() });

export type Grants = z.output<typeof grants>;
export type AppState = z.output<typeof app> & {
  installations: z.output<typeof installation>[];
  webhookUrl: string | undefined;
  /** Its "Permissions & events" page. */
  permissionsUrl: string;
};

export const mainAppNeeds: Grants = { permissions: neededPermissions, events: Object.keys(eventReaders).toSorted() };
/** What it cannot do without. */
export const mainAppMusts: Grants = {
  ...mainAppNeeds,
  events: mainAppNeeds.events.filter((event) => !laterEvents.includes(event)),
};
export const withGateway: Grants = { ...mainAppNeeds, permissions: { ...neededPermissions, ...gatewayPermissions } };
export const reviewAppNeeds: Grants = { permissions: reviewerPermissions, events: [] };

/** What an App or an installation is short of, in words. Empty if it has all. */
export function lacking({ permissions, events }: Grants, needs: Grants): string {
  const unheard = needs.events.filter((event) => !events.includes(event)).map((event) => `the event ${event}`);
  return [...missingPermissions(permissions, needs.permissions), ...unheard].join(', ');
}

export async function readApp(apiUrl: string, { appId, privateKey }: GitHubApp): Promise<AppState> {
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
      permissionsUrl: permissionsUrlOf(described),
    };
  } catch (error) {
    if (![401, 404].includes(statusOf(error) ?? 0)) throw toFailure(error);
    throw appRefused(privateKey);
  }
}

function permissionsUrlOf({ html_url, slug, owner }: z.output<typeof app>): string {
  const under = owner?.type === 'Organization' ? `/organizations/${owner.login}` : '';
  return new URL(`${under}/settings/apps/${slug}/permissions`, html_url).href;
}

export function appManifest(name: string, publicUrl: string, redirectUrl: string, needs = mainAppNeeds): object {
  return {
    name,
    url: publicUrl,
    description: 'Lets AI agents hear of reviews, comments and checks, and answer them.',
    public: false,
    redirect_url: redirectUrl,
    hook_attributes: { url: `${publicUrl}/webhooks/github`, active: true },
    default_permissions: needs.permissions,
    default_events: needs.events,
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
