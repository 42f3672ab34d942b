// Finds uploads in a provider's text by the form of their URLs. Whether the host is the provider's own is for its
// adapter to say, when it fetches one.

import { unescape } from 'node:querystring';
import { storable } from '../platform/text.js';
import type { Provider } from './provider.js';

export interface FileLink {
  /** Less its query, which can hold a signature that differs each time. */
  link: string;
  name: string;
}

const origin = String.raw`https?://[\w.:-]{1,260}`;
const uuid = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';
const fileName = String.raw`[\w.%~+-]{0,255}\w`;

const forms: Record<Provider, string[]> = {
  linear: [String.raw`https://uploads\.linear\.app(?:/${fileName}){1,5}`, `${origin}(?:/${uuid}){3}`],
  github: [
    String.raw`${origin}/user-attachments/(?:assets/${uuid}|files/\d{1,20}/${fileName})`,
    // Earlier forms, which old issues still hold.
    String.raw`${origin}/[\w.-]{1,100}/[\w.-]{1,100}/(?:assets/\d{1,20}/${uuid}|files/\d{1,20}/${fileName})`,
    String.raw`https://user-images\.githubusercontent\.com/\d{1,20}/${fileName}`,
  ],
};

/** Each once, in order. A file is named by the text of its link, or else by the end of its URL. */
export function fileLinksIn(provider: Provider, text: string): FileLink[] {
  const found = new Map<string, FileLink>();
  for (const { 0: link, index } of text.matchAll(new RegExp(forms[provider].join('|'), 'g'))) {
    const label = /\[([^[\]\n]{1,200})\]\(<?$/.exec(text.slice(Math.max(index - 205, 0), index))?.[1];
    const name = label?.replace(/\\(.)/g, '$1').trim() || unescape(link.slice(link.lastIndexOf('/') + 1));
    if (!found.has(link)) found.set(link, { link, name: storable(name) });
  }
  return [...found.values()];
}
