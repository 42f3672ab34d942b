import type {
  PermissionOption,
  PermissionOptionKind,
  RequestPermissionOutcome,
  RequestPermissionRequest,
} from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { Question } from '../client/index.js';
import type { KnownCall } from './acp-tool-call.js';
import type { ToolKind } from './options.js';
import { paragraphs } from './text.js';

export const mcpServerName = 'doorsill';

const ownToolName = new RegExp(`^mcp__${mcpServerName}__[a-z]+(_[a-z]+)*$`);
const ownToolInGemini = z.object({
  'gemini-cli': z.object({ mcp: z.object({ server_name: z.literal(mcpServerName) }) }),
});
const shownLimit = 15_000;

export interface PermissionPolicy {
  allow: readonly ToolKind[];
  ask(question: Question): Promise<string | undefined>;
}

/** Options are chosen by kind: agents list them in any order, and name them as they like. */
export async function decidePermission(
  { toolCall, options }: RequestPermissionRequest,
  call: KnownCall,
  policy: PermissionPolicy,
): Promise<RequestPermissionOutcome> {
  const option = (kind: PermissionOptionKind): PermissionOption | undefined => options.find((one) => one.kind === kind);
  const once = option('allow_once');
  // Never by the title, which can be a command that the model wrote. The server judges what its own tools may do.
  const isOwnTool = ownToolName.test(call.name ?? '') || ownToolInGemini.safeParse(toolCall._meta).success;
  if (once && (isOwnTool || policy.allow.includes(call.kind))) return selected(once);

  const grant = once ?? option('allow_always');
  const granted = grant && (await policy.ask(questionAbout(call, grant))) === 'allow';
  return selected(granted ? grant : (option('reject_once') ?? option('reject_always')));
}

function selected(option: PermissionOption | undefined): RequestPermissionOutcome {
  return option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' };
}

function questionAbout({ kind, shown }: KnownCall, grant: PermissionOption): Question {
  const files = shown.diffs?.map(({ path }) => `Changes ${path}`).join('\n');
  // Indented, it is a code block that nothing inside can close.
  const block = paragraphs(shown.title, shown.input, shown.output, files).replace(/^/gm, '    ');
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
