// A process of its own for the sandbox library, which keeps global state, handles signals and runs the proxy.
// It reads a line of JSON for each command to confine, and writes one for each answer and each refused host.
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import which from 'which';
import { messageOf } from '../runner-error.js';
import type { FromHelper, ToHelper } from './helper-link.js';

const tell = (message: FromHelper): void => void process.stdout.write(`${JSON.stringify(message)}\n`);
const ownFolder = process.cwd();

async function begin(hosts: string[]): Promise<void> {
  const { errors, warnings } = await SandboxManager.checkDependenciesAsync();
  // Its only warning is that Unix sockets cannot be blocked, and Docker's would then be a way out.
  if (errors.length + warnings.length > 0) throw new Error([...errors, ...warnings].join(', '));
  await SandboxManager.initialize({
    network: { allowedDomains: hosts, deniedDomains: [] },
    filesystem: { denyRead: [], allowWrite: [], denyWrite: [] },
    bwrapPath: (await which('bwrap', { nothrow: true })) ?? undefined,
  });
  SandboxManager.getSandboxViolationStore().subscribe((violations) => {
    const { command: id, line = '' } = violations.at(-1) ?? {};
    const [, host, port, why] = /^deny network-outbound (\S{1,255}):(\d+) \((.*)\)$/.exec(line) ?? [];
    if (id && host)
      tell({ id, refused: { host, port: Number(port), isUnlisted: why === 'host is not on the allow list' } });
  });
}

async function answer(request: ToHelper): Promise<string> {
  if ('hosts' in request) return begin(request.hosts).then(() => '');
  const { id, command, files } = request;
  // The sockets of the proxy, and the program that blocks all others, must be seen from inside.
  const own = [ownFolder, fileURLToPath(new URL('../vendor', import.meta.resolve('@anthropic-ai/sandbox-runtime')))];
  const filesystem = { ...files, allowRead: [...files.allowRead, ...own] };
  // Bash could read a start-up file before all of the guards are up.
  return SandboxManager.wrapWithSandbox(command, '/bin/sh', { filesystem }, undefined, {
    commandId: id,
    commandText: id,
  });
}

process.on('exit', () => rmSync(ownFolder, { recursive: true, force: true }));
process.on('SIGTERM', () => process.exit());
for await (const line of createInterface(process.stdin)) {
  const request = JSON.parse(line) as ToHelper;
  answer(request).then(
    (result) => tell({ id: request.id, result }),
    (error: unknown) => tell({ id: request.id, failure: messageOf(error) }),
  );
}
process.exit();
