import { isAbsolute } from 'node:path';
import type {
  PermissionOption,
  PermissionOptionKind,
  RequestPermissionOutcome,
  RequestPermissionRequest,
} from '@agentclientprotocol/sdk';
import type { Question } from '../client/index.js';
import type { KnownCall } from './acp-tool-call.js';
import { isInside } from './inside.js';
import { type ToolKind, toolKinds } from './options.js';
import { paragraphs } from './text.js';

const shownLimit = 15_000;

export interface PermissionPolicy {
  allow: readonly ToolKind[];
  /** The topic's directories, outside which `allow` does not reach. The agent starts in the first. */
  directories: string[];
  ask(question: Question): Promise<string | undefined>;
}

/** Options are chosen by kind: agents list them in any order, and name them as they like. */
export async function decidePermission(
  { options }: RequestPermissionRequest,
  call: KnownCall,
  policy: PermissionPolicy,
): Promise<RequestPermissionOutcome> {
  const option = (kind: PermissionOptionKind): PermissionOption | undefined => options.find((one) => one.kind === kind);
  const once = option('allow_once');
  const outside = call.paths.filter(
    (path) =>
      !policy.directories.some((directory, index) => (index === 0 || isAbsolute(path)) && isInside(directory, path)),
  );
  const isAllowed =
    toolKinds.every((kind) => policy.allow.includes(kind)) ||
    (policy.allow.includes(call.kind) && outside.length === 0);
  // The server judges what its own tools may do.
  if (once && (call.isOwnTool || isAllowed)) return selected(once);

  const grant = once ?? option('allow_always');
  const granted = grant && (await policy.ask(questionAbout(call, outside, grant))) === 'allow';
  return selected(granted ? grant : (option('reject_once') ?? option('reject_always')));
}

function selected(option: PermissionOption | undefined): RequestPermissionOutcome {
  return option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' };
}

function questionAbout({ kind, shown }: KnownCall, outside: string[], grant: PermissionOption): Question {
  const files = shown.diffs?.map(({ path }) => `Changes ${path}`).join('\n');
  const elsewhere = outside.map((path) => `Outside the topic's directory: ${path}`).join('\n');
  // Indented, it is a code block that nothing inside can close.
  const block = paragraphs(shown.title, elsewhere, shown.input, shown.output, files).replace(/^/gm, '    ');
  return {
    text: paragraphs(
      `May I make this tool call, of the kind \`${kind}\`?`,
      block.slice(0, shownLimit),
      block.length > shownLimit ? '**The call is longer than can be shown here.**' : undefined,
    ),
    options: [
      { value: 'allow', label: grant.kind === 'allow_once' ? 'Allow once' : 'Allow, now and from now on' },
      { value: 'deny', label: 'Deny' },
    ],
  };
}
