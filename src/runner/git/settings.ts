// Settings that git gets in its environment, so that no file holds a token and no clone is changed.

import type { Environment } from '../options.js';
import { shellWord } from '../text.js';

/** Each is `key=value`. Those that the environment has already come later, and so win. */
export function withGitSettings(environment: Environment, settings: string[]): Environment {
  if (settings.length === 0) return environment;
  const parameters = [...settings.map(shellWord), environment.GIT_CONFIG_PARAMETERS].filter(Boolean).join(' ');
  return { ...environment, GIT_CONFIG_PARAMETERS: parameters };
}

/** A topic's way into the git gateway. */
export interface GatewayPass {
  /** Doorsill's. */
  url: string;
  token: string;
}

/** How one repository is reached. */
export interface Route {
  name: string;
  origin: string;
  /** The address that the gateway stands in for. Undefined if git goes there itself. */
  hostUrl?: string;
  author: { name: string; email: string };
  /** Git's own configuration names no author. */
  lacksAuthor: boolean;
}

const ownerOf = (name: string): string => name.slice(0, name.indexOf('/'));

/** Leads all of the host's repositories under `path` to the gateway, by HTTPS and by SSH. */
function rewrites({ url }: GatewayPass, hostUrl: string, path: string): string[] {
  const { hostname } = new URL(hostUrl);
  return [`${hostUrl}/`, `git@${hostname}:`, `ssh://git@${hostname}/`].map(
    (host) => `url.${url}/git/${path}.insteadOf=${host}${path}`,
  );
}

/**
 * Sends git to the gateway for these repositories and for their owners' others, which may be submodules. It goes on
 * to the host for the rest, such as a package's public dependency.
 */
export function gatewaySettings(pass: GatewayPass | undefined, routes: Route[]): string[] {
  const direct = routes.filter(({ hostUrl }) => !hostUrl).map(({ name }) => ownerOf(name).toLowerCase());
  const settings = routes.flatMap(({ name, origin, hostUrl }) => {
    if (!pass || !hostUrl) return [];
    const owner = ownerOf(name);
    return [
      `url.${pass.url}/git/${name}.git.insteadOf=${origin}`,
      ...(direct.includes(owner.toLowerCase()) ? [] : rewrites(pass, hostUrl, `${owner}/`)),
      `http.${pass.url}/git/.extraHeader=Authorization: Bearer ${pass.token}`,
      // The gateway has no locks.
      'lfs.locksverify=false',
    ];
  });
  return [...new Set(settings)];
}

/** For the runner's own git, which brings submodules of any owner. */
export function runnersGitSettings(pass: GatewayPass | undefined, route: Route): string[] {
  return [...gatewaySettings(pass, [route]), ...(pass && route.hostUrl ? rewrites(pass, route.hostUrl, '') : [])];
}

/** In a sandbox git cannot read the user's configuration, so it is always told. */
export function agentsGitSettings(pass: GatewayPass | undefined, routes: Route[], isSandboxed: boolean): string[] {
  const { author } = routes.find(({ lacksAuthor }) => lacksAuthor || isSandboxed) ?? {};
  return [
    ...gatewaySettings(pass, routes),
    ...(author ? [`user.name=${author.name}`, `user.email=${author.email}`] : []),
  ];
}
