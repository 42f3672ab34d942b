// What our Apps must be allowed, and how that compares with what they have.

/** By GitHub's name for each: `read`, `write` or `admin`. */
export type Permissions = Record<string, string>;

export const neededPermissions = {
  metadata: 'read',
  // GitHub opens a pull request on a private repository only for an App that can read both branches.
  contents: 'read',
  issues: 'write',
  pull_requests: 'write',
  checks: 'read',
  statuses: 'read',
  actions: 'read',
} as const;

/** What the git gateway needs besides. Workflows write is never asked for. */
export const gatewayPermissions = { contents: 'write' } as const;

export const reviewerPermissions = { metadata: 'read', pull_requests: 'write' } as const;

const levels = ['read', 'write', 'admin'];

/** Those of `wanted` that `granted` does not reach, as GitHub's settings page words them. */
export function missingPermissions(granted: Permissions, wanted: Permissions): string[] {
  return Object.entries(wanted)
    .filter(([name, level]) => levels.indexOf(granted[name] ?? '') < levels.indexOf(level))
    .map(([name, level]) => permissionLabel(name, level));
}

export function permissionLabel(name: string, level: string): string {
  const words = name === 'statuses' ? 'commit statuses' : name.replaceAll('_', ' ');
  return `"${words.charAt(0).toUpperCase()}${words.slice(1)}: ${level}"`;
}
