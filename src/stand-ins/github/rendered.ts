import escape from 'escape-html';
import type { RepositoryCall, Routes } from './call.js';
import type { Json } from './records.js';
import { Uploads } from './uploads.js';

/** Adds `body_html` for a caller that asks for the full media type. Of Markdown, only uploaded images are rendered. */
export function withRenderedBodies(uploads: Uploads, routes: Routes<RepositoryCall>): Routes<RepositoryCall> {
  const image = /(?:!\[[^\]]*\]\(|&lt;img [^\n]*?src=&quot;)\S+\/user-attachments\/assets\/([\w-]+)\)?/g;
  function render(entry: Json): Json {
    if (typeof entry.body !== 'string') return entry;
    const html = escape(entry.body).replace(image, (_markdown, id: string) => {
      const src = uploads.sign(id);
      return `<a href="${src}"><img src="${src}"></a>`;
    });
    return { ...entry, body_html: `<p>${html}</p>` };
  }

  const wrapped = Object.entries(routes).map(([route, handler]): [string, typeof handler] => [
    route,
    (call) => {
      const answer = handler(call);
      if (!call.accept.includes('.full')) return answer;
      const body = answer.body as Json | Json[];
      return { ...answer, body: Array.isArray(body) ? body.map(render) : render(body) };
    },
  ]);
  return Object.fromEntries(wrapped);
}
