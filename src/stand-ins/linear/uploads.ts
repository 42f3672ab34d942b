import { randomUUID } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { Router } from 'express';
import type { MutationContext } from './call.js';
import { Responder } from './responder.js';
import { TokenEndpoint } from './token-endpoint.js';
import { Workspace } from './workspace.js';

export interface Upload {
  bytes: Buffer;
  contentType: string;
}

export interface UploadActions {
  /** What a person's upload does. Returns the URL that their Markdown then holds. */
  uploadFile: (bytes: Buffer, contentType: string) => string;
  uploadAt: (url: string) => Upload | undefined;
}

const SIGNED_FOR_MS = 60_000;

/** Linear's file storage. A download needs the API's token, and an upload the very headers that were signed. */
export function uploads(
  workspace: Workspace,
  tokens: TokenEndpoint,
  responder: Responder,
  baseUrl: () => string,
): { routes: Router; resolvers: object; actions: UploadActions } {
  const organization = randomUUID();
  const stored = new Map<string, Upload>();
  const signed = new Map<string, { path: string; size: number; headers: Record<string, string>; expiresAt: number }>();
  const newPath = (): string => `/${organization}/${randomUUID()}/${randomUUID()}`;

  const routes = Router()
    .get(`/${organization}/:folder/:id`, ({ path, headers }, response) =>
      responder.respondWithFile('download', response, () => {
        if (!tokens.accepts(headers.authorization)) return 401;
        return stored.get(path) ?? 404;
      }),
    )
    .put('/storage/:signature', async (request, response) => {
      const bytes = await buffer(request);
      responder.respondWithFile('upload', response, () => {
        const grant = signed.get(request.params.signature);
        if (!grant || Object.entries(grant.headers).some(([name, value]) => request.get(name) !== value)) return 403;
        if (grant.expiresAt < Date.now() || bytes.length !== grant.size) return 400;
        stored.set(grant.path, { bytes, contentType: request.get('Content-Type') ?? '' });
        return 200;
      });
    });

  const resolvers = {
    fileUpload(
      { contentType, filename, size }: { contentType: string; filename: string; size: number },
      { unsuccessful }: MutationContext,
    ) {
      if (unsuccessful) return workspace.outcome(false);
      const [signature, path] = [randomUUID(), newPath()];
      const headers = {
        'x-goog-content-length-range': `${size},${size}`,
        'Content-Disposition': `attachment; filename="${encodeURIComponent(filename)}"`,
      };
      // The type is signed too, and is not among the headers that are handed back.
      signed.set(signature, {
        path,
        size,
        headers: { ...headers, 'Content-Type': contentType },
        expiresAt: Date.now() + SIGNED_FOR_MS,
      });
      const uploadFile = {
        uploadUrl: `${baseUrl()}/storage/${signature}`,
        assetUrl: baseUrl() + path,
        headers: Object.entries(headers).map(([key, value]) => ({ key, value })),
      };
      return { ...workspace.outcome(true), uploadFile };
    },
  };

  return {
    routes,
    resolvers,
    actions: {
      uploadFile(bytes, contentType) {
        const path = newPath();
        stored.set(path, { bytes, contentType });
        return baseUrl() + path;
      },
      uploadAt: (url) => stored.get(new URL(url).pathname),
    },
  };
}
