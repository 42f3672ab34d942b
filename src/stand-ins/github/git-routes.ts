// Git's smart HTTP, served by git itself.
import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { Router } from 'express';
import type { GitCall, GitRoute } from './git-access.js';
import { may } from './permissions.js';
import { Refusal } from './refusal.js';

const framed = (text: string): string => (text.length + 4).toString(16).padStart(4, '0') + text;

/** Names the first workflow file that a push would change. */
const workflowsHook = `#!/bin/sh
while read -r _ new _; do
  file=$(git log --format= --name-only "$new" --not --all -- .github/workflows 2>/dev/null | head -1)
  [ -z "$file" ] || { echo "WORKFLOW $file"; exit 1; }
done
`;

export function gitRoutes(route: GitRoute): Router {
  return Router()
    .get(
      '/:owner/:name.git/info/refs',
      route(async (call) => {
        const { request, response } = call;
        const service = (['upload-pack', 'receive-pack'] as const).find(
          (one) => request.query.service === `git-${one}`,
        );
        if (!service) throw new Refusal(403, 'Please upgrade your git client.');
        call.require(service === 'upload-pack' ? 'read' : 'write');
        response.setHeader('Content-Type', `application/x-git-${service}-advertisement`);
        response.write(`${framed(`# service=git-${service}\n`)}0000`);
        await pipeline(serve(call, [service, '--advertise-refs']), response);
      }),
    )
    .post(
      '/:owner/:name.git/git-upload-pack',
      route(async (call) => {
        begin(call, 'upload-pack', 'read');
        await pipeline(serve(call, ['upload-pack']), call.response);
      }),
    )
    .post(
      '/:owner/:name.git/git-receive-pack',
      route(async (call) => {
        const { caller, repository, response } = call;
        begin(call, 'receive-pack', 'write');
        const hooks = join(repository.gitDirectory, 'hooks-for-apps');
        mkdirSync(hooks, { recursive: true });
        writeFileSync(join(hooks, 'pre-receive'), workflowsHook, { mode: 0o755 });
        const mayChangeWorkflows = caller && may(caller, repository, 'workflows', 'write');
        const report = await buffer(
          serve(call, [...(mayChangeWorkflows ? [] : ['-c', `core.hooksPath=${hooks}`]), 'receive-pack']),
        );
        if (call.isCut) response.destroy();
        else response.end(inGitHubsWords(report.toString('latin1')), 'latin1');
      }),
    );
}

function begin({ request, response, require }: GitCall, service: string, level: 'read' | 'write'): void {
  require(level);
  if (request.get('Content-Type') !== `application/x-git-${service}-request`)
    throw new Refusal(415, 'Unsupported Media Type');
  response.setHeader('Content-Type', `application/x-git-${service}-result`);
}

function serve({ request, repository }: GitCall, words: string[]): Readable {
  const variables = ['GIT_CONFIG_GLOBAL=/dev/null', `GIT_PROTOCOL=${request.get('Git-Protocol') ?? ''}`];
  const git = ['git', '-c', 'uploadpack.allowAnySHA1InWant=true', ...words, '--stateless-rpc', repository.gitDirectory];
  const child = spawn('env', [...variables, ...git], { stdio: ['pipe', 'pipe', 'ignore'] });
  const unzipping = request.get('Content-Encoding') === 'gzip' ? [createGunzip()] : [];
  // At the end of its input, git gives up and cleans up.
  pipeline([request, ...unzipping, child.stdin]).catch(() => undefined);
  return child.stdout;
}

/** A hook cannot give a reason of its own for a ref, so the report is written again. */
function inGitHubsWords(report: string): string {
  const file = /WORKFLOW (.+)/.exec(report)?.[1];
  if (!file) return report;
  const reason = `refusing to allow a GitHub App to create or update workflow \`${file}\` without \`workflows\` permission`;
  const refusals = Array.from(report.matchAll(/ng (refs\S+) /g), ([, ref]) => framed(`ng ${ref} ${reason}\n`));
  return `${framed(`\u0001${framed('unpack ok\n')}${refusals.join('')}0000`)}0000`;
}
