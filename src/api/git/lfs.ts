// Git LFS. The host's links and their credentials stay here, and each file passes through the gateway.
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { type Request, Router } from 'express';
import { z } from 'zod';
import { Refusal, Unavailable } from '../../platform/failures.js';
import { parseOrRefuse } from '../../platform/fields.js';
import type { GitRemote } from '../../providers/git-host.js';
import type { Reach } from '../../writes/gateway/reach.js';
import type { ApiDependencies } from '../dependencies.js';
import { readJson } from '../limits.js';
import { admit } from './admit.js';
import { HostRefused, type Outgoing, send, sendToRemote } from './upstream.js';

export const lfsType = 'application/vnd.git-lfs+json';

const pointer = z.object({
  oid: z.string().regex(/^[0-9a-f]{64}$/, 'It is a SHA-256.'),
  size: z.coerce.number().int().min(0),
});
const batchRequest = z.object({ operation: z.enum(['download', 'upload']), objects: z.array(pointer).max(1000) });
const action = z
  .object({ href: z.url({ protocol: /^https?$/ }), header: z.record(z.string(), z.string()).nullish() })
  .nullish();
const batchAnswer = z.object({
  objects: z.array(
    pointer.extend({
      actions: z.object({ download: action, upload: action, verify: action }).nullish(),
      error: z.object({ code: z.int(), message: z.string() }).nullish(),
    }),
  ),
});

type Batch = z.infer<typeof batchRequest>;
type Offer = z.infer<typeof batchAnswer>['objects'][number];

export function lfsRouter(api: ApiDependencies): Router {
  const enter = (request: Request, operation: Batch['operation']): Promise<Reach> =>
    admit(api, request, operation === 'upload' ? 'write' : 'read');

  /** The host is asked again for each file, so that no link has to be kept between requests or servers. */
  async function offerFor(request: Request, operation: Batch['operation']): Promise<Offer> {
    const { remote } = await enter(request, operation);
    const [offer] = await askHost(remote, { operation, objects: [parseOrRefuse(pointer, request.params)] });
    if (!offer || offer.error) throw new Refusal('not-found', offer?.error?.message ?? 'There is no such file.');
    return offer;
  }

  return Router({ mergeParams: true })
    .post('/objects/batch', readJson, async (request, response) => {
      const batch = parseOrRefuse(batchRequest, request.body);
      const offers = await askHost((await enter(request, batch.operation)).remote, batch);
      const header = { Authorization: request.get('Authorization') };
      const objects = offers.map(({ oid, size, actions, error }) => {
        const href = `${ownUrl(request, api.publicUrl)}/objects/${oid}/${size}`;
        const ours = actions?.[batch.operation] && {
          authenticated: true,
          actions: { [batch.operation]: { href, header } },
        };
        return { oid, size, ...(error ? { error } : ours) };
      });
      response.type(lfsType).json({ transfer: 'basic', objects });
    })
    .get('/objects/:oid/:size', async (request, response) => {
      const { actions, size } = await offerFor(request, 'download');
      if (!actions?.download) throw new Refusal('not-found', 'There is no such file.');
      // With fetch, since storage may redirect.
      const { ok, status, body } = await fetch(actions.download.href, { headers: actions.download.header ?? {} }).catch(
        () => {
          throw new Unavailable('The store of large files did not answer. Try again.');
        },
      );
      if (!ok || !body) throw new HostRefused(status);
      response.type('application/octet-stream').setHeader('Content-Length', size);
      await pipeline(Readable.fromWeb(body), response);
    })
    .put('/objects/:oid/:size', async (request, response) => {
      const { actions, oid, size } = await offerFor(request, 'upload');
      if (request.get('Content-Length') !== String(size))
        throw new Refusal('invalid', "Content-Length must be the file's size.");
      const { upload, verify } = actions ?? {};
      if (upload) {
        const headers = { 'content-type': 'application/octet-stream', ...upload.header, 'content-length': size };
        await perform(upload.href, { method: 'PUT', headers, body: request });
      }
      if (verify) {
        const headers = { accept: lfsType, 'content-type': lfsType, ...verify.header };
        await perform(verify.href, { method: 'POST', headers, head: JSON.stringify({ oid, size }) });
      }
      response.end();
    });
}

async function askHost(remote: GitRemote, batch: Batch): Promise<Offer[]> {
  const answer = await sendToRemote(remote, '/info/lfs/objects/batch', {
    method: 'POST',
    headers: { accept: lfsType, 'content-type': lfsType },
    head: JSON.stringify({ ...batch, transfers: ['basic'] }),
  });
  const offers = batchAnswer.safeParse(await json(answer).catch(() => undefined)).data?.objects;
  if (!offers) throw new Unavailable('The answer about large files was cut short or malformed. Try again.');
  return offers;
}

async function perform(url: string, outgoing: Outgoing): Promise<void> {
  const { statusCode = 0 } = (await send(url, outgoing)).resume();
  if (statusCode >= 300) throw new HostRefused(statusCode);
}

/** Where the caller reached this repository's LFS: through the proxy in front, or else directly. */
function ownUrl(request: Request, publicUrl: string | undefined): string {
  const host = request.get('Host');
  const isForwarded = ['Forwarded', 'X-Forwarded-For', 'X-Forwarded-Proto'].some((name) => request.get(name));
  if (!publicUrl || !(isForwarded || host === new URL(publicUrl).host)) return `http://${host}${request.baseUrl}`;
  // The last five parts are /git/OWNER/NAME.git/info/lfs. A proxy may or may not have kept what stands before them.
  return [publicUrl, ...request.baseUrl.split('/').slice(-5)].join('/');
}
