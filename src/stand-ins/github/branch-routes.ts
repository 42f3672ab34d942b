import { z } from 'zod';
import { parseJson, type RepositoryCall, type Routes } from './call.js';
import { page } from './page.js';
import type { Protection } from './records.js';
import { found, Refusal } from './refusal.js';
import { askGit, branchSha } from './repositories.js';
import { repositoryUrls } from './repository-shape.js';
import { World } from './world.js';

const refUpdate = z.object({ sha: z.string().regex(/^[0-9a-f]{40}$/), force: z.boolean().default(false) });

/** `pushBranch` is what happens when a branch has moved. */
export function branchRoutes(
  world: World,
  pushBranch: (call: RepositoryCall, branch: string, sha: string) => void,
): Routes<RepositoryCall> {
  const protectionOf = ({ repository, params }: RepositoryCall): Protection | undefined =>
    repository.protections.get(params.branch ?? '');

  return {
    // Rulesets alone. The branch need not exist.
    'GET /rules/branches/:branch': (call) => {
      const { checks = [], strict = false, classic } = protectionOf(call) ?? {};
      const parameters = {
        required_status_checks: checks.map((context) => ({ context })),
        strict_required_status_checks_policy: strict,
      };
      const rules =
        classic || checks.length === 0 ? [] : [{ type: 'deletion' }, { type: 'required_status_checks', parameters }];
      return page(call, rules, (rule) => ({ ...rule, ruleset_source_type: 'Repository', ruleset_id: 1 }));
    },

    'GET /branches/:branch': (call) => {
      const { branch: name = '' } = call.params;
      const sha = found(branchSha(call.repository, name));
      const protection = protectionOf(call);
      const contexts = (protection?.classic && protection.checks) || [];
      const required = {
        enforcement_level: contexts.length > 0 ? 'everyone' : 'off',
        contexts,
        checks: contexts.map((context) => ({ context, app_id: null })),
      };
      const older = { enabled: protection?.classic === true, required_status_checks: required };
      const { api, web } = repositoryUrls(world, call.repository);
      const [self, url] = [`${api}/branches/${name}`, `${api}/commits/${sha}`];
      const people = { author: null, committer: null };
      const commit = {
        sha,
        node_id: `C_${sha}`,
        url,
        html_url: `${web}/commit/${sha}`,
        comments_url: `${url}/comments`,
        commit: { url, message: '', comment_count: 0, tree: { sha, url }, ...people },
        parents: [],
        ...people,
      };
      const links = { _links: { self, html: `${web}/tree/${name}` }, protection_url: `${self}/protection` };
      return { body: { name, commit, protected: protection !== undefined, protection: older, ...links } };
    },

    'PATCH /git/refs/*ref': (call) => {
      const { repository, params, permanentUrl: url } = call;
      const [ref, { sha, force }] = [`refs/${params.ref}`, parseJson(call.text, refUpdate)];
      if (!askGit(repository, 'rev-parse', '--verify', '--quiet', ref))
        throw new Refusal(422, 'Reference does not exist');
      if (askGit(repository, 'cat-file', '-e', sha) === undefined) throw new Refusal(422, 'Object does not exist');
      if (!force && askGit(repository, 'merge-base', '--is-ancestor', ref, sha) === undefined)
        throw new Refusal(422, 'Update is not a fast forward');
      askGit(repository, 'update-ref', ref, sha);
      if (ref.startsWith('refs/heads/')) pushBranch(call, ref.slice('refs/heads/'.length), sha);
      return { body: { ref, node_id: `REF_${sha}`, url, object: { type: 'commit', sha, url } } };
    },

    'DELETE /git/refs/*ref': ({ repository, params }) => {
      const ref = `refs/${params.ref}`;
      if (!askGit(repository, 'rev-parse', '--verify', '--quiet', ref))
        throw new Refusal(422, 'Reference does not exist');
      askGit(repository, 'update-ref', '-d', ref);
      return { status: 204, body: '' };
    },
  };
}
