import { z } from 'zod';
import { Unavailable } from '../../platform/failures.js';
import { download, failureFor } from '../download.js';
import type { FileHost } from '../file-host.js';
import { linearTimeoutMs, read } from './ask.js';
import type { CallLinear } from './client.js';
import { query } from './queries.js';

const uploadFile = z.object({
  uploadUrl: z.url({ protocol: /^https?$/ }),
  assetUrl: z.url({ protocol: /^https?$/ }),
  headers: z.array(z.object({ key: z.string(), value: z.string() })),
});

const beginUpload = query(
  `mutation FileUpload($contentType: String!, $filename: String!, $size: Int!) {
    fileUpload(contentType: $contentType, filename: $filename, size: $size) {
      success uploadFile { uploadUrl assetUrl headers { key value } }
    }
  }`,
  z.object({ fileUpload: z.object({ success: z.literal(true), uploadFile }) }),
);

export function linearFiles(call: CallLinear, uploadsUrl: string): FileHost {
  const isOwnHost = ({ origin }: URL): boolean => origin === new URL(uploadsUrl).origin;
  return {
    open: (url, _foundIn, signal) =>
      call.withToken((token) =>
        download({ provider: 'linear', url, isOwnHost, headers: { Authorization: `Bearer ${token}` }, signal }),
      ),

    async upload({ name, mediaType, size }, bytes, signal) {
      const variables = { contentType: mediaType, filename: name, size };
      const { fileUpload } = await call(linearTimeoutMs, (api) => read(api, beginUpload, variables));
      const { uploadUrl, assetUrl, headers: signed } = fileUpload.uploadFile;
      const headers = new Headers({
        'Content-Type': mediaType,
        'Content-Length': String(size),
        'Cache-Control': 'public, max-age=31536000',
      });
      for (const { key, value } of signed) headers.set(key, value);
      // Unless redirects are refused, fetch keeps a copy of the whole body.
      const put = { method: 'PUT', headers, body: bytes(), duplex: 'half', redirect: 'error', signal } as const;
      const response = await fetch(uploadUrl, put).catch(() => {
        throw new Unavailable("Linear's storage did not answer.");
      });
      await response.body?.cancel();
      if (!response.ok) throw failureFor("Linear's storage", response.status);
      return assetUrl;
    },
  };
}
