import type { Config } from '../platform/settings/config.js';
import type { Forges } from '../providers/forges.js';
import { openGitHub } from '../providers/github/adapter.js';
import type { TriggerSettings } from '../providers/github/triggers.js';
import type { IdentityProvider } from '../providers/identity-provider.js';
import { openLinear } from '../providers/linear/adapter.js';
import type { OriginAdapter } from '../status/origin-adapter.js';

export interface Adapters {
  forges: Forges;
  origins: OriginAdapter[];
  githubTriggers: TriggerSettings;
  identity: IdentityProvider | undefined;
  /** Mints a token, so that the first acknowledgement does not wait for one and a wrong secret shows at once. */
  warmUp(): Promise<void>;
}

/** Puts each configured provider behind the interfaces that the core calls. */
export async function openAdapters(config: Config, warn: (message: string) => void): Promise<Adapters> {
  const linear = openLinear(config.linear, warn, config.epics.label);
  const github = await openGitHub(config.github, warn);
  return {
    forges: {
      open: { ...(config.linear.enabled && { linear }), ...(github && { github }) },
      readers: {
        ...(config.linear.enabled && { linear: linear.reader }),
        ...(config.github.enabled && { github: github?.reader }),
      },
      tracker: linear.tracker,
      codeHost: github,
      gitHost: github?.git,
      webhookLog: github?.webhookLog,
    },
    origins: [...linear.origins, ...(github?.origin ? [github.origin] : [])],
    githubTriggers: github?.triggers ?? { triggers: [], triggerLabel: '', slug: () => undefined },
    identity: linear.identity,
    async warmUp() {
      // Until the App's name is known, every mention of anyone costs a workflow.
      if (config.github.triggers.includes('mentions')) github?.triggers?.slug();
      if (config.linear.enabled) await linear.call(10_000, async () => undefined);
    },
  };
}
