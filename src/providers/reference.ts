import { z } from 'zod';
import type { Provider } from './provider.js';

export interface Reference {
  provider: Provider;
  repo: string;
  number?: number;
}

const name = String.raw`([\w.-]{1,100}/(?!\.\.?(?:$|[/#]))[\w.-]{1,100}?)`;
const teamKey = String.raw`([\p{L}\p{N}_]{1,32})`;
const forms: [Provider, RegExp][] = [
  ['linear', new RegExp(`^${teamKey}(?:-(\\d{1,9}))?$`, 'u')],
  ['linear', new RegExp(`^https://linear\\.app/[^/]+/(?:issue|team)/${teamKey}(?:-(\\d{1,9}))?(?:[/?#].*)?$`, 'u')],
  ['github', new RegExp(`^${name}(?:#(\\d{1,9}))?$`)],
  [
    'github',
    new RegExp(`^(?:https?://[^/]+/|git@[^:]+:)${name}(?:\\.git)?(?:/(?:issues|pull)/(\\d{1,9})(?:[/?#].*)?|/)?$`),
  ],
];

/** A repository, team, issue or pull request, by its name or its URL. Only the path of a URL is used. */
export function parseReference(text: string): Reference | undefined {
  for (const [provider, form] of forms) {
    const [, repo, number] = form.exec(text.trim()) ?? [];
    if (repo)
      return {
        provider,
        repo: provider === 'linear' ? repo.toUpperCase() : repo,
        number: number ? Number(number) : undefined,
      };
  }
  return undefined;
}

/** It names topics and is written into prompts unquoted, so it has to look like a key. */
export const teamKeySchema = z.string().regex(/^[\p{L}\p{N}_]{1,32}$/u, 'must be a team key, such as ENG');
