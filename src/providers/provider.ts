// What the core has to know of each provider, short of calling it.

export const providerIds = ['github', 'linear'] as const;
export type Provider = (typeof providerIds)[number];

interface Traits {
  /** As people write it. */
  name: string;
  /** What stands between a repository or team and a number, as in `acme/shop#7` and `ENG-7`. */
  numberSeparator: string;
  /** What an agent watches to hear of new issues. An update to an issue in a project does not say whether it is new there. */
  container: 'repository' | 'project';
  /** Whose requests count against one rate limit: each owner's, or all of the app's. */
  rateLimitPer: 'owner' | 'app';
  /** The share of an hour's writes that it takes in one minute. */
  writesInOneMinute: number;
  /** Its status updates bear no mark, so they are known as the app's comments that no agent wrote. */
  hasUnmarkedStatus: boolean;
  /** Its origins hear what an agent does about a review or a failed check, although nobody asked there. */
  followsThrough: boolean;
  webhookPath: string;
  /** The handle of the system account that posts its prompts. */
  bridgeHandle: string;
  /** What an admin does when it is not configured. */
  howToConfigure: string;
}

export const providers: Record<Provider, Traits> = {
  github: {
    name: 'GitHub',
    numberSeparator: '#',
    container: 'repository',
    rateLimitPer: 'owner',
    writesInOneMinute: 80 / 500,
    hasUnmarkedStatus: false,
    followsThrough: false,
    webhookPath: '/webhooks/github',
    bridgeHandle: 'github.app',
    howToConfigure: 'no GitHub App. An admin can set GITHUB_APP_ID, GITHUB_APP_PRIVATE_KEY and GITHUB_WEBHOOK_SECRET.',
  },
  linear: {
    name: 'Linear',
    numberSeparator: '-',
    container: 'project',
    rateLimitPer: 'app',
    writesInOneMinute: 1,
    hasUnmarkedStatus: true,
    followsThrough: true,
    webhookPath: '/webhooks',
    bridgeHandle: 'linear',
    howToConfigure:
      'no Linear app. An admin can set LINEAR_OAUTH_CLIENT_ID, its secret and LINEAR_WEBHOOK_SIGNING_SECRET.',
  },
};

/** Where pull requests and branches are. */
export const codeProvider = 'github' satisfies Provider;
/** Where issues are delegated. */
export const trackerProvider = 'linear' satisfies Provider;
export const trackerName = providers[trackerProvider].name;
