// Git LFS as GitHub serves it: the batch API gives signed links to storage, and an upload counts once it is verified.
import { createHash, randomUUID } from 'node:crypto';
import { buffer, text } from 'node:stream/consumers';
import { Router } from 'express';
import { z } from 'zod';
import { parseJson } from './call.js';
import type { GitRoute } from './git-access.js';
import { Refusal } from './refusal.js';

const LFS_TYPE = 'application/vnd.git-lfs+json';
const pointer = z.object({ oid: z.string().regex(/^[0-9a-f]{64}$/), size: z.int().min(0) });
const batch = z.object({ operation: z.enum(['download', 'upload']), objects: z.array(pointer).min(1).max(100) });

export function lfsRoutes(webUrl: string, route: GitRoute): Router {
  /** By repository and object. */
  const stored = new Map<string, { bytes: Buffer; isVerified: boolean }>();
  const grants = new Map<string, { action: string; key: string }>();

  function link(action: string, key: string): { href: string; header: Record<string, string> } {
    const id = randomUUID();
    grants.set(id, { action, key });
    return { href: `${webUrl}/lfs-storage/${action}/${id}`, header: { Authorization: `RemoteAuth ${id}` } };
  }

  return Router()
    .post(
      '/:owner/:name.git/info/lfs/objects/batch',
      route(async ({ request, response, repository, require }) => {
        if (!request.get('Accept')?.startsWith(LFS_TYPE)) throw new Refusal(406, 'Not Acceptable');
        const { operation, objects } = parseJson(await text(request), batch);
        require(operation === 'upload' ? 'write' : 'read');
        const offers = objects.map(({ oid, size }) => {
          const key = `${repository.id}/${oid}`;
          const isThere = stored.get(key)?.isVerified;
          if (operation === 'upload')
            return {
              oid,
              size,
              ...(!isThere && { actions: { upload: link('upload', key), verify: link('verify', key) } }),
            };
          if (isThere) return { oid, size, actions: { download: link('download', key) } };
          return { oid, size, error: { code: 404, message: 'Object does not exist on the server' } };
        });
        response.type(LFS_TYPE).json({ objects: offers });
      }),
    )
    .all('/lfs-storage/:action/:id', async (request, response) => {
      const { action, id } = request.params;
      const grant = grants.get(id);
      const method = { upload: 'PUT', verify: 'POST', download: 'GET' }[action];
      if (grant?.action !== action || request.method !== method || request.get('Authorization') !== `RemoteAuth ${id}`)
        return void response.sendStatus(403);

      const object = stored.get(grant.key);
      if (action === 'upload') {
        // Storage takes no body of unknown length.
        if (!request.get('Content-Length')) return void response.sendStatus(411);
        const bytes = await buffer(request);
        if (!grant.key.endsWith(createHash('sha256').update(bytes).digest('hex'))) return void response.sendStatus(400);
        stored.set(grant.key, { bytes, isVerified: false });
      } else if (!object) return void response.sendStatus(404);
      else if (action === 'verify') object.isVerified = true;
      response.end(action === 'download' ? object?.bytes : undefined);
    });
}
