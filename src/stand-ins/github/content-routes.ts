import { Access, canSee } from './access.js';
import type { Routes } from './call.js';
import { may, NOT_ACCESSIBLE } from './permissions.js';
import { found, Refusal } from './refusal.js';
import { askGit } from './repositories.js';
import { locateRepository, underBothNames } from './repository-routes.js';
import { World } from './world.js';

/** A file at the top of the default branch. Any installation may read a public repository's, installed there or not. */
export function contentRoutes(world: World, access: Access): Routes {
  return underBothNames('GET /contents/:path', (call) => {
    const caller = access.caller(call.token);
    const { repository, permanentUrl } = locateRepository(world, call, (one) => !one.private || canSee(caller, one));
    if (!may(caller, repository, 'contents'))
      throw new Refusal(403, NOT_ACCESSIBLE, {}, { 'X-Accepted-GitHub-Permissions': 'contents=read' });
    const { path = '' } = call.params;
    const bytes = Buffer.from(found(askGit(repository, 'show', `HEAD:${path}`)));
    const links = { self: permanentUrl, git: null, html: null };
    return {
      body: {
        type: 'file',
        encoding: 'base64',
        size: bytes.length,
        name: path,
        path,
        content: bytes.toString('base64').replace(/.{1,60}/g, '$&\n'),
        sha: askGit(repository, 'rev-parse', `HEAD:${path}`)?.trim(),
        url: permanentUrl,
        git_url: null,
        html_url: null,
        download_url: null,
        _links: links,
      },
    };
  });
}
