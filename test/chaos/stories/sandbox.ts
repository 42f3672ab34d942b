import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { stringify } from 'yaml';
import { listenOnLoopback } from '../../../src/stand-ins/listen-on-loopback.js';
import { installSandboxPrograms } from '../../support/apt.js';
import { hostedRemote } from '../../support/gateway-scene.js';
import { git } from '../../support/git.js';
import type { Evidence } from '../evidence.js';
import { type Room, sandboxScript } from './sandbox-script.js';
import type { Scene, Story } from './scene.js';

/** A second runner, whose agent is really sandboxed, and pushes through the git gateway. */
export async function sandboxStories(scene: Scene) {
  const { deployment, errands, crew, folder, own } = scene;
  await installSandboxPrograms();
  const [shop, other] = [hostedRemote(deployment, folder), hostedRemote(deployment, folder)];
  const [home, config] = [join(folder, 'home'), join(folder, 'settings/doorsill.yaml')];
  for (const name of ['home', 'settings']) mkdirSync(join(folder, name));
  const privateFile = join(home, 'private');
  writeFileSync(privateFile, 'Private\n');
  const rooms: Room[] = [];
  const pushed: { topicId: string; sha: string }[] = [];
  const { tries } = scene.upheaval;

  function take(path = '', body: string): string {
    const [, kind, topicId = ''] = path.split('/');
    if (kind === 'pushed') pushed.push({ topicId, sha: body });
    else if (kind !== 'script') tries.push({ what: `${body}, from the sandbox`, isRefused: kind === 'refused' });
    if (kind !== 'script') return '';
    const [branch = '', home = ''] = body.split('\n');
    rooms.push({ topicId, branch, home });
    const neighbour = rooms.findLast((room) => room.topicId !== topicId && existsSync(join(room.home, 'notes')));
    return sandboxScript(
      { reportUrl: listed.url, unlistedUrl: unlisted.url, privateFile, otherRepo: other.name },
      neighbour,
    );
  }
  const unlisted = own(await listenOnLoopback((_request, response) => response.end()));
  const listed = own(
    await listenOnLoopback((request, response) => {
      text(request).then(
        (body) => response.end(take(request.url, body)),
        () => {},
      );
    }),
  );

  const exec = `cat >/dev/null; echo Private >"$HOME/notes"
    script=$(curl -fsS --data-binary "$DOORSILL_BRANCH\n$HOME" ${listed.url}/script/$DOORSILL_TOPIC_ID) && exec sh -c "$script"`;
  /** Takes effect when the runner next starts. */
  function configure(more: { hosts?: string[]; read?: string[] } = {}): void {
    const sandbox = { ...more, hosts: [listed.url, ...(more.hosts ?? [])].map((url) => new URL(url).host) };
    writeFileSync(config, stringify({ exec, history: false, sandbox, repos: { [shop.name]: {} } }));
  }
  configure();
  const agent = await crew.hire('boxed', 'foreman');
  const settings = { HOME: home, DOORSILL_DATA_DIR: join(folder, 'data'), GIT_CONFIG_NOSYSTEM: '1' };
  scene.supervise('sandboxed runner', () =>
    deployment.run(['run', '--config', config], {
      ...settings,
      DOORSILL_URL: deployment.url,
      DOORSILL_TOKEN: agent.token,
    }),
  );
  // Rejects with the runner's own words if this machine cannot sandbox.
  await scene.program('sandboxed runner').logged('Waiting for work');

  const push: Story = async (dice) => {
    const [said, name] = [scene.say('message'), randomUUID()];
    const start = () => crew.person.startTopic(agent.handle, name, said.text, name, { repos: [shop.name] });
    const { topicId } = await errands.persist(`message ${said.marker} to be taken`, start);
    const offer = await scene.heard(said);
    const isMoved = () => scene.upheaval.moved.has(topicId);
    // Half of the races meet git at work in the sandbox, and the rest meet the runner's own.
    if (dice() < 0.5)
      await errands.until(`${name} to begin`, () => isMoved() || rooms.some((one) => one.topicId === topicId));
    await scene.race(offer, dice);
    const isPushed = () => pushed.some((one) => one.topicId === topicId);
    await errands.until(`a push from topic ${topicId}`, () => isMoved() || isPushed());
    return isPushed() && tries.some(({ what }) => what.includes("another topic's branch"));
  };

  function evidence(): Partial<Evidence> {
    const commits = git(shop.origin, 'rev-list', '--all');
    const owners = new Map([
      ['refs/heads/main', 'First'],
      ...rooms.map((one) => [`refs/heads/${one.branch}`, one.topicId] as const),
    ]);
    const lines = git(shop.origin, 'for-each-ref', '--format=%(refname) %(subject)').split('\n');
    return {
      pushes: pushed.map(({ sha }) => ({ sha, isThere: commits.includes(sha) })),
      refs: lines
        .map((line) => line.split(' '))
        .map(([name = '', author = '']) => ({ name, author, owner: owners.get(name) })),
    };
  }

  return { stories: { 'sandboxed push': push }, evidence, configure, privateFile, unlistedUrl: unlisted.url, shop };
}
