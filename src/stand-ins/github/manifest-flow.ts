import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { appShape } from './account-shapes.js';
import { parseJson, type Routes } from './call.js';
import type { Json } from './records.js';
import { Refusal } from './refusal.js';
import type { World } from './world.js';

const manifestSchema = z.looseObject({
  url: z.url(),
  redirect_url: z.url(),
  hook_attributes: z.looseObject({ url: z.url() }).optional(),
});

interface ManifestFlow {
  webRoutes: Routes;
  apiRoutes: Routes;
  manifests: Json[];
}

/** Makes an App from a manifest, as if a person had agreed at once. What it hands over is always the main App. */
export function manifestFlow(world: World, secrets: { privateKey: string; webhookSecret: string }): ManifestFlow {
  const codes = new Set<string>();
  const manifests: Json[] = [];

  const register: Routes[string] = ({ text, query }) => {
    const form = new URLSearchParams(text);
    const manifest = parseJson(form.get('manifest') ?? '', manifestSchema);
    const code = randomBytes(20).toString('hex');
    manifests.push(manifest);
    world.mainApp.webhookUrl = manifest.hook_attributes?.url;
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
