import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Assignment, Driver, Workspace } from './driver.js';
import type { Environment, ExecOptions } from './options.js';
import { ProcessGroup } from './process-group.js';
import { RunnerError } from './runner-error.js';
import { unlessAborted } from './scope.js';
import type { ServerLink } from './server-link.js';
import { paragraphs, replyLimit } from './text.js';

/** A 127 that comes later than this, or after some output, is about something that the command ran. */
const startMs = 10_000;

/** Runs a shell command once a turn: the prompt on its standard input, the reply on its standard output. */
export function execDriver(options: ExecOptions, environment: Environment, link: ServerLink): Driver {
  async function answer(assignment: Assignment, workspace: Workspace): Promise<string> {
    const { log, signal } = assignment;
    const input = paragraphs(options.history === false ? null : await assignment.history(), assignment.prompt);
    signal.throwIfAborted();

    const startedAt = performance.now();
    const group = await ProcessGroup.start({
      command: options.exec,
      directory: workspace.directory,
      environment: { ...environment, ...turnVariables(assignment, workspace, link) },
    });
    let reply = '';
    group.onStderr = (text) => log.write('output', text);
    group.stdout.setEncoding('utf8').on('data', (text: string) => {
      if (reply.length <= replyLimit) reply += text;
    });
    group.stdin.end(`${input}\n`);

    const status = await unlessAborted(group.exited, signal).finally(() => group.end());
    if (status === 0) return reply;
    log.write('narration', reply);
    throw await group.failure({ atStart: reply === '' && performance.now() - startedAt < startMs });
  }

  return {
    async check() {
      await promisify(execFile)('/bin/sh', ['-n', '-c', options.exec], { env: environment }).catch(
        ({ stderr }: { stderr?: string }) => {
          throw new RunnerError(`The shell cannot read the --exec command. Check its quoting. (${stderr?.trim()})`);
        },
      );
    },
    open: async ({ workspace }) => ({
      // Nothing stays warm, so each turn prepares its workspace afresh.
      alive: false,
      answer: (assignment) => answer(assignment, workspace),
      close: async () => undefined,
    }),
  };
}

function turnVariables({ turn }: Assignment, { git }: Workspace, { url, token }: ServerLink): Environment {
  return {
    DOORSILL_URL: url,
    DOORSILL_MCP_URL: `${url}/mcp`,
    DOORSILL_TOKEN: token,
    DOORSILL_TOPIC_ID: turn.topic.id,
    DOORSILL_TOPIC_NAME: turn.topic.name,
    DOORSILL_TURN_ID: turn.id,
    DOORSILL_ATTEMPT: String(turn.attempt),
    DOORSILL_REPO: git?.repo,
    DOORSILL_BRANCH: git?.branch,
    DOORSILL_BASE_BRANCH: git?.base,
  };
}
