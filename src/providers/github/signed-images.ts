import { z } from 'zod';
import { attachmentLink } from '../artifact.js';
import type { GitHub } from './client.js';

export const withHtml = 'application/vnd.github.full+json';

const rendered = z.looseObject({ body: z.string(), body_html: z.string() });

/**
 * A private repository's images open only by the signed links in `body_html`, so these take the place of those in
 * `body`. They last minutes and differ at each read, so no snapshot may be read this way.
 */
export function withSignedImages(github: GitHub): GitHub {
  return {
    ...github,
    async request(request) {
      const { data, ...answer } = await github.request({ ...request, accept: withHtml });
      return { ...answer, data: Array.isArray(data) ? data.map(signed) : signed(data) };
    },
  };
}

function signed(entry: unknown): unknown {
  const { data } = rendered.safeParse(entry);
  if (!data) return entry;
  const sources = signedSources(data.body_html);
  return { ...data, body: data.body.replace(attachmentLink, (link, id: string) => sources.get(id) ?? link) };
}

/** Each upload's signed link, by its ID. */
export function signedSources(html: string): Map<string, string> {
  const sources = html.matchAll(/\ssrc="([^"?]*?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})[^"]*)"/g);
  return new Map(Array.from(sources, ([, src = '', id = '']) => [id, src.replaceAll('&amp;', '&')]));
}
