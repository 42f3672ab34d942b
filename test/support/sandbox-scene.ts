import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import type { Deployment } from './deployment.js';
import type { Settings } from './program.js';
import { eventually, runnerScene } from './runner-scenes.js';

/** An agent that runs the script in its turn's message. */
export const obedient = `sed -n 's/^script: //p' | tail -1 | base64 -d >"$DOORSILL_OUTPUT_DIR/script"; sh "$DOORSILL_OUTPUT_DIR/script"; true`;

/** A runner whose home, settings and data are all in one scratch folder, and whose git has no credential and no author. */
export async function sandboxScene(doorsill: Deployment) {
  const scene = await runnerScene(doorsill, await doorsill.addAgent(undefined, { role: 'manager' }));
  const { directory, person, agent } = scene;
  const asMessage = (script: string) => `Run this.\nscript: ${Buffer.from(script).toString('base64')}`;

  function save(path: string, text: string, mode?: number): string {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text, { mode });
    return join(directory, path);
  }

  function launch(file: object, settings: Settings = {}) {
    const config = save(
      'settings/doorsill.yaml',
      stringify({ exec: obedient, history: false, ...file }, { lineWidth: 0 }),
    );
    save('home/.profile', '');
    const own = { HOME: join(directory, 'home'), DOORSILL_DATA_DIR: join(directory, 'data'), GIT_CONFIG_NOSYSTEM: '1' };
    return scene.run(['--config', config], {
      ...own,
      DOORSILL_ENV_FILE: save('settings/.env', '# Private\n'),
      ...settings,
    });
  }

  /** A topic whose every message is a script. */
  function topic(repos?: string[]) {
    const [name, state] = [randomUUID(), { id: '', turns: 0 }];
    async function send(script: string): Promise<void> {
      state.turns++;
      state.id = (await person.startTopic(agent.handle, name, asMessage(script), undefined, { repos })).topicId;
    }
    /** Resolves with what it printed. */
    async function run(script: string): Promise<string> {
      const before = state.id ? (await scene.replies(state.id)).length : 0;
      await send(`echo Ran\n${script}`);
      const { state: outcome, error } = await scene.ended(state.id, state.turns);
      if (outcome !== 'completed') throw new Error(`The turn ${outcome}: ${error}`);
      return (await scene.reply(state.id, before + 1)).replace(/^Ran\n?/, '');
    }
    return {
      state,
      send,
      run,
      /** The names of those commands that succeed. */
      async which(commands: Record<string, string>): Promise<string[]> {
        const lines = Object.entries(commands).map(([label, command]) => `(${command}) >&2 && echo "${label}"`);
        return (await run(lines.join('\n'))).split('\n').filter((line) => line in commands);
      },
      async log(): Promise<string> {
        const turn = await eventually(async () => (await scene.turns(state.id)).at(-1));
        return (await person.readLog(turn.id)).map((entry) => ('text' in entry ? entry.text : '')).join('');
      },
    };
  }

  async function runWith(file: object, settings?: Settings) {
    const runner = launch(file, settings);
    await runner.logged('Waiting for work');
    return runner;
  }
  return { ...scene, save, launch, runWith, topic };
}
