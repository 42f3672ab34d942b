import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { listFiles } from '../../conversations/files/attachments.js';
import { readChunks } from '../../conversations/files/chunks.js';
import { getFile, storeUpload } from '../../conversations/files/uploads.js';
import { getOwnTopic } from '../../conversations/topics.js';
import { messageOf } from '../../platform/failures.js';
import { fileLimits, isRaster, tooLarge } from '../../platform/shared/files.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { idPath } from '../schemas.js';

const { bytes: mostBytes, chunkBytes } = fileLimits;
const byteCount = z.coerce.number('It is a number of bytes.').int().min(0).max(mostBytes, tooLarge);

const topicFile = z.object({
  id: z.uuid(),
  name: z.string(),
  link: z.string().nullable().describe("For a provider's file: its URL there, less the query."),
  mediaType: z.string().nullable(),
  size: z.int().nullable().describe('Null until it is stored.'),
  failure: z.string().nullable().describe('Why it could not be fetched.'),
});

export const fileRoutes: Route[] = [
  route({
    on: 'PUT /files/:id',
    summary:
      'Upload a file, or a part of it, under a UUID of your choice. 204 until it is whole. ' +
      'A message that links to /api/v1/files/ID then has it.',
    access: 'author',
    takesTopicToken: true,
    params: z.object({ id: z.guid('Give a new UUID.').toLowerCase() }),
    query: z.object({
      name: z
        .string('It is needed.')
        .trim()
        .regex(/^\P{Cc}{1,255}$/u, 'A name is one line of 1 to 255 characters.'),
      size: byteCount.describe('Of the whole file.'),
      offset: byteCount
        .multipleOf(chunkBytes)
        .default(0)
        .describe(`Where this part begins: a multiple of ${chunkBytes}.`),
    }),
    bytes: 'request',
    statuses: [200, 204],
    answer: answers.file,
    handle: ({ api, caller, params, query, request }) =>
      storeUpload(
        api.db,
        caller,
        { ...params, ...query },
        {
          // Left open after a refusal, so that the answer can be sent.
          bytes: request.iterator({ destroyOnReturn: false }),
          claimedType: request.get('Content-Type'),
        },
      ).finally(() => request.resume()),
  }),
  route({
    on: 'GET /files/:id',
    summary: "Read a file's bytes. Anything but a raster image is served as a download.",
    access: 'anyone',
    takesTopicToken: true,
    params: idPath,
    bytes: 'answer',
    statuses: [200],
    async handle({ api, caller, params, response }) {
      const file = await getFile(api.db, params.id, caller);
      const isImage = isRaster(file.mediaType);
      if (!isImage) response.attachment(file.name);
      response.set({
        // Under its own type, an uploaded script would count as one of the web app's.
        'Content-Type': isImage ? file.mediaType : 'application/octet-stream',
        'Content-Length': String(file.size),
        'Content-Security-Policy': "default-src 'none'; style-src 'unsafe-inline'; sandbox",
        'Cache-Control': 'private, max-age=3600',
      });
      await pipeline(readChunks(api.db, file), response).catch((error: unknown) =>
        api.log.debug({ fileId: file.id }, `A download ended early. ${messageOf(error)}`),
      );
    },
  }),
  listRoute({
    on: 'GET /topics/:id/files',
    summary: "List the files that a topic's messages and notifications link to. Oldest first.",
    access: 'anyone',
    takesTopicToken: true,
    params: idPath,
    item: topicFile,
    read: async ({ api, caller, params, query }) =>
      listFiles(api.db, (await getOwnTopic(api.db, params.id, caller)).id, caller, query),
  }),
];
