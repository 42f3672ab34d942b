import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { appShape } from './account-shapes.js';
import { parseJson, type Routes } from './call.js';
import { EVENTS } from './permissions.js';
import type { Json } from './records.js';
import { Refusal } from './refusal.js';
import type { World } from './world.js';

const manifestFields = z.looseObject({
  url: z.url(),
  redirect_url: z.url(),
  hook_attributes: z.looseObject({ url: z.url() }).optional(),
  default_permissions: z.record(z.string(), z.enum(['read', 'write'])).default({}),
  default_events: z.array(z.string()).default([]),
});
const manifestSchema = manifestFields.refine(
  ({ default_permissions, default_events }) =>
    default_events.every((event) => (EVENTS[event] ?? '') in { metadata: 'read', ...default_permissions }),
  'Default events are not supported by permissions',
);

interface ManifestFlow {
  webRoutes: Routes;
  apiRoutes: Routes;
  manifests: Json[];
}

/** Makes an App from a manifest, as if a person had agreed at once. The main App becomes that App. */
export function manifestFlow(world: World, secrets: { privateKey: string; webhookSecret: string }): ManifestFlow {
  const codes = new Set<string>();
  const manifests: Json[] = [];

  const register: Routes[string] = ({ text, query }) => {
    const form = new URLSearchParams(text);
    const manifest = parseJson(form.get('manifest') ?? '', manifestSchema);
    const code = randomBytes(20).toString('hex');
    manifests.push(manifest);
    world.mainApp.webhookUrl = manifest.hook_attributes?.url;
    const permissions = { metadata: 'read', ...manifest.default_permissions } as const;
    world.changeApp(world.mainApp, { permissions, events: manifest.default_events }, true);
    codes.add(code);
    const back = new URL(manifest.redirect_url);
    const state = query.get('state') ?? form.get('state');
    back.searchParams.set('code', code);
    if (state !== null) back.searchParams.set('state', state);
    return { status: 302, headers: { Location: back.href }, body: '' };
  };

  return {
    manifests,
    webRoutes: { 'POST /settings/apps/new': register, 'POST /organizations/:owner/settings/apps/new': register },
    apiRoutes: {
      'POST /app-manifests/:code/conversions': ({ params: { code = '' } }) => {
        if (!codes.delete(code)) throw new Refusal(404, 'Not Found');
        const client = { client_id: `Iv1.${world.mainApp.id}`, client_secret: randomBytes(20).toString('hex') };
        const keys = { pem: secrets.privateKey, webhook_secret: secrets.webhookSecret };
        return { status: 201, body: { ...appShape(world, world.mainApp), ...client, ...keys } };
      },
    },
  };
}
