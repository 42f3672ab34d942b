// The lines of shell that run first inside a sandbox, once all of its guards are up.
import { dirname, join } from 'node:path';
import { folders } from '../driver.js';
import { shellWord } from '../text.js';
import type { Room } from './policy.js';

export interface Entrance {
  room: Room;
  /** The allowed servers on this machine's loopback. */
  loopback: { host: string; port: number }[];
  /** Paths in the topic's home, each with the path in the user's that it leads to. */
  links: [inHome: string, target: string][];
  /** The agent's login and settings are to be copied into its home. */
  isSeeded: boolean;
}

/** The library sets `GIT_CONFIG_PARAMETERS`, so ours goes in under this name. */
export const gitSettingsVariable = 'DOORSILL_GIT_SETTINGS';

/** The library's HTTP proxy inside a Linux sandbox, which also has a SOCKS one. */
const proxyPort = 3128;

export function entryScript(
  { room: { folder, directory }, loopback, links, isSeeded }: Entrance,
  command: string,
): string {
  const inFolder = (name: string): string => shellWord(join(folder, name));
  const inHome = (path: string): string => inFolder(join(folders.home, path));
  const isLinux = process.platform === 'linux';
  // On Linux the sandbox has a loopback of its own, for the agent's servers. All else must go by the proxy.
  const unproxied = isLinux ? 'localhost,127.0.0.1,::1' : '';
  return [
    `export HOME=${inFolder(folders.home)} TMPDIR=${inFolder(folders.temporary)}`,
    `export NO_PROXY=${unproxied} no_proxy=${unproxied} NODE_USE_ENV_PROXY=1`,
    `export GIT_CONFIG_PARAMETERS="$${gitSettingsVariable} $GIT_CONFIG_PARAMETERS"; unset ${gitSettingsVariable}`,
    ...(isLinux ? bridges(loopback) : []),
    ...links.map(
      ([path, target]) =>
        `[ -e ${inHome(path)} ] || { mkdir -p ${inHome(dirname(path))} && ln -sfn ${shellWord(target)} ${inHome(path)}; }`,
    ),
    ...(isSeeded ? [`cp -Rf ${inFolder(folders.seed)}/. "$HOME"`] : []),
    '(read -r _ <&4; kill -TERM $$) >/dev/null 2>&1 &',
    `cd ${shellWord(directory)} && exec /bin/sh -c ${shellWord(command)} 4<&-`,
  ].join('\n');
}

/** Puts each allowed server on the same port inside, for programs that use no proxy, and waits until all listen. */
function bridges(loopback: Entrance['loopback']): string[] {
  return [
    'login=${HTTP_PROXY#http://}; login=${login%@*}; tries=0',
    ...loopback.map(
      ({ host, port }) =>
        `socat TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr,nodelay "PROXY:127.0.0.1:${host}:${port},proxyport=${proxyPort},proxyauth=$login,nodelay" >/dev/null 2>&1 4<&- &`,
    ),
    `until [ "$(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | grep -c ' 0A ')" -ge ${loopback.length + 2} ]; do`,
    `  [ $((tries += 1)) -lt 5000 ] || { echo "The sandbox's network did not come up." >&2; exit 125; }; sleep 0.002`,
    'done',
  ];
}
