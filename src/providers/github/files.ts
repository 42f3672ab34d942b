import { z } from 'zod';
import { Refusal } from '../../platform/failures.js';
import { download } from '../download.js';
import type { FileHost, FoundIn } from '../file-host.js';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';
import { signedSources, withHtml } from './signed-images.js';

/** Where github.com keeps uploads. Anyone can name a bucket, so no other of Amazon's counts. */
const storageHosts = /^(?:[\w-]+\.githubusercontent\.com|github-production-user-asset-6210df\.s3\.amazonaws\.com)$/;

const rendered = z.object({ body_html: z.string().nullish() });

export function isGitHubHost(webUrl: string, url: URL): boolean {
  const web = new URL(webUrl);
  if (url.origin === web.origin) return true;
  if (url.protocol !== 'https:' || url.port !== web.port) return false;
  // Enterprise Server can keep uploads on a subdomain.
  return web.host === 'github.com' ? storageHosts.test(url.hostname) : url.hostname === `media.${web.hostname}`;
}

/** No token goes with a download: a private repository's images open only by the signed links in `body_html`. */
export function githubFiles(github: GitHub, webUrl: string): FileHost {
  const isOwnHost = (url: URL): boolean => isGitHubHost(webUrl, url);

  async function signedLink(link: string, foundIn: FoundIn): Promise<string | undefined> {
    const id = /\/assets\/(?:\d+\/)?([0-9a-f-]{36})$/.exec(link)?.[1];
    if (!id || !isOwnHost(new URL(link))) return undefined;
    const { data } = await github.request({ repo: foundIn.repo, path: pathOf(foundIn), accept: withHtml });
    return signedSources(parseAnswer(rendered, data).body_html ?? '').get(id);
  }

  return {
    async open(link, foundIn, signal) {
      const signed = foundIn && URL.canParse(link) ? await signedLink(link, foundIn) : undefined;
      const file = await download({ provider: 'github', url: signed ?? link, isOwnHost, signal });
      // A redirect to the sign-in form ends in a 200 too.
      if (!signed && file.claimedType?.startsWith('text/html') && !/\.html?$/i.test(link))
        throw new Refusal('forbidden', 'GitHub shows it only to people who are signed in.');
      return file;
    },
  };
}

function pathOf({ repo, number, commentId, isReview }: FoundIn): string {
  if (commentId === undefined) return `/repos/${repo}/issues/${number}`;
  const id = encodeURIComponent(commentId.replace(/^\w+\//, ''));
  if (isReview) return `/repos/${repo}/pulls/${number}/reviews/${id}`;
  return `/repos/${repo}/${commentId.startsWith('inline/') ? 'pulls' : 'issues'}/comments/${id}`;
}
