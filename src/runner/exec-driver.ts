import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { TurnDeferred } from './deferral.js';
import { type Assignment, type Driver, folders } from './driver.js';
import type { Environment, ExecOptions } from './options.js';
import { aboutInstructions } from './profiles.js';
import { RunnerError } from './runner-error.js';
import { unlessAborted } from './scope.js';
import type { ServerLink } from './server-link.js';
import { startAt } from './site.js';
import { lastLine, paragraphs, replyLimit } from './text.js';

/** A 127 that comes later than this, or after some output, is about something that the command ran. */
const startMs = 10_000;
/** `EX_TEMPFAIL` in sysexits.h. */
const tryLater = 75;

/** Runs a shell command once a turn: the prompt on its standard input, the reply on its standard output. */
export function execDriver(options: ExecOptions, environment: Environment, link: ServerLink): Driver {
  async function answer(assignment: Assignment): Promise<string> {
    const { log, signal, workspace } = assignment;
    const history = options.history === false ? undefined : await assignment.history();
    const input = paragraphs(aboutInstructions(workspace.profile), history?.text, assignment.prompt.text);
    signal.throwIfAborted();

    const startedAt = performance.now();
    const group = await startAt(
      workspace.site,
      {
        command: options.exec,
        directory: workspace.directory,
        environment: { ...environment, ...turnVariables(assignment, link) },
      },
      'agent',
    );
    let reply = '';
    group.onStderr = (text) => log.write('output', text);
    group.stdout.setEncoding('utf8').on('data', (text: string) => {
      if (reply.length <= replyLimit) reply += text;
    });
    group.stdin.end(`${input}\n`);

    const status = await unlessAborted(group.exited, signal).finally(() => group.end());
    if (status === 0) return reply;
    log.write('narration', reply);
    if (status === tryLater) {
      const reason = lastLine(reply) || lastLine(group.lastWords) || 'The agent asked to try again later.';
      throw new TurnDeferred({ reason, scope: 'topic' });
    }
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
    open: async () => ({ alive: false, answer, close: async () => undefined }),
  };
}

function turnVariables({ turn, workspace }: Assignment, { url }: ServerLink): Environment {
  const { repos, folder, profile, token } = workspace;
  const [git] = repos;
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
    DOORSILL_REPOS: JSON.stringify(repos),
    DOORSILL_FILES_DIR: join(folder, folders.received),
    DOORSILL_OUTPUT_DIR: join(folder, folders.output),
    DOORSILL_PROFILE: profile.name,
    DOORSILL_MODEL: profile.model,
    DOORSILL_EFFORT: profile.effort,
  };
}
