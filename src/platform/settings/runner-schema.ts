// What `doorsill.yaml` can hold. Each error says how to mend its key.

import { z } from 'zod';
import { durationHelp, secondsIn } from '../shared/duration.js';
import { entryFor, isPattern, profileNameForm, repoPatternForm } from '../shared/repositories.js';
import { toolKinds } from '../shared/tool-kinds.js';

export const runnerFileName = 'doorsill.yaml';

/** A mapping that names its keys when it meets another. */
function mapping<Shape extends z.ZodRawShape>(shape: Shape, example: string): z.ZodObject<Shape, z.core.$strict> {
  const error = ({ code }: { code: string }): string =>
    code === 'unrecognized_keys'
      ? `There is no such key here. Use one of ${Object.keys(shape).join(', ')}.`
      : `Give keys and values, such as ${example}.`;
  return z.strictObject(shape, { error });
}

function text(what: string): z.ZodString {
  const error = ({ input }: { input?: unknown }): string =>
    typeof input === 'number' || typeof input === 'boolean'
      ? 'YAML does not read this as text. Put it in quotes.'
      : `Give ${what}.`;
  return z
    .string({ error })
    .regex(/\S/, `Give ${what}.`)
    .regex(/^(?![“”‘’])/, 'Use plain quotes, or none.');
}

const command = text('a shell command');
const path = text('a path').regex(/^(?!.*\$\{?\w)(?!~[^/])/, 'Only a leading ~/ is expanded. Write out the rest.');

function list<Item extends z.ZodType>(item: Item, example: string): z.ZodArray<Item> {
  return z.array(item, `Give a list, such as [${example}].`);
}

/** `schema`, or one word that stands for a value of it. A union would blur which key is at fault. */
function orShort<Schema extends z.ZodType>(
  word: string | boolean,
  meant: unknown,
  schema: Schema,
): z.ZodType<z.output<Schema>> {
  const { $schema: _dialect, ...long } = z.toJSONSchema(schema, { target: 'draft-7', io: 'input' });
  return z
    .unknown()
    .transform((given) => (given === word ? meant : given))
    .pipe(schema as z.ZodType<z.output<Schema>>)
    .meta({ anyOf: [{ const: word }, long] });
}

const duration = z
  .string(durationHelp)
  .regex(/^\d+[smh]$/, { error: durationHelp, abort: true })
  .refine((time) => secondsIn(time), durationHelp);

const tuning = {
  model: text("a model's name").describe('One that the agent offers.'),
  effort: text('an effort, such as high').describe('How hard the model thinks. One that the agent offers.'),
  instructions: path.describe('A file of instructions for the agent.'),
};

const repo = mapping(
  {
    path: path.describe('Your clone. Without it, the runner makes its own when it is first needed.'),
    url: text("a remote's URL").describe("What the runner clones. A * stands for the repository's name."),
    copy: list(
      path.regex(/^(?![/~])(?!(.*\/)?\.(\.|git)(\/|$))[^*?]+$/, 'Give a path inside the clone, with no wildcard.'),
      '.env',
    ).describe('Files or folders of your clone to copy into each new worktree.'),
    setup: command.describe('Run in each new worktree, and again if it failed.'),
    teardown: command.describe('Run in a worktree before it is removed.'),
  },
  '{ path: ~/src/shop }',
).partial();

const host = z
  .string('Give a host, such as packages.example.com.')
  .toLowerCase()
  .regex(
    /^((\*\.(?=[^.]+\.))?[a-z0-9]([a-z0-9_-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9_-]*[a-z0-9])?)*|\[[0-9a-f:]+\])(:[1-9]\d{0,4})?$/,
    'Give a host, such as packages.example.com, "*.example.com" or localhost:8080, with no scheme or path.',
  )
  .refine((given) => Number(/:(\d+)$/.exec(given)?.[1] ?? 1) <= 65_535, 'A port is at most 65535.')
  .regex(
    /^(?!(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$)/,
    'Give its port too, or the agent could reach every server on this machine.',
  );

const sandbox = mapping(
  {
    hosts: list(host, 'packages.example.com').describe('What the agent may reach, besides Doorsill and its model.'),
    read: list(path, '~/.cache/tools').describe(
      'What it may read, although it is in a hidden place such as your home.',
    ),
  },
  '{ hosts: [packages.example.com] }, or true or false',
).partial();

const repoName = z.string().regex(repoPatternForm, 'Give owner/name, or owner/* for all of one owner.');
const profileName = z
  .string()
  .regex(profileNameForm, 'Name it with small letters, digits, dots, dashes or underscores.');
const toolKind = z.enum([...toolKinds, 'all'], `Give all, or some of ${toolKinds.join(', ')}.`);
const count = 'Give a whole number from 1 to 999.';

const keys = mapping(
  {
    acp: command.describe(
      'An Agent Client Protocol agent: claude, codex, opencode, gemini, goose, or a shell command.',
    ),
    exec: command.describe('A shell command that is run once a turn, in place of acp.'),
    allow: orShort('all', ['all'], list(toolKind, 'read, search, edit')).describe(
      'The kinds of ACP tool call that need no person.',
    ),
    'auth-method': text("a login method's ID").describe('The ACP login method to use if the agent asks for one.'),
    history: z
      .boolean('Give true or false.')
      .describe("False gives exec only the turn, without the topic's earlier messages."),
    ...tuning,
    env: list(
      z
        .string("Give a variable's name.")
        .regex(/^[A-Za-z_]\w*$/, "Give only a variable's name. Its value comes from the runner's environment."),
      'ANTHROPIC_API_KEY',
    ).describe('If given, the agent inherits only these variables and the basics.'),
    sandbox: orShort(true, {}, orShort(false, undefined, sandbox.optional())).describe(
      "Confines the agent to its topic's files, its own branches and the hosts that you list.",
    ),
    cwd: path.describe('Where the agent works if there are no repos.'),
    repos: z
      .record(repoName, repo.nullable(), 'Give each repository as a key, such as acme/shop: { path: ~/src/shop }.')
      .describe('The repositories that this runner serves.'),
    profiles: z
      .record(
        profileName,
        mapping(tuning, '{ model: opus }').partial(),
        'Give each profile as a key, such as deep: { model: opus }.',
      )
      .describe('What a routing rule or a person can choose for a topic.'),
    concurrency: z.int(count).min(1, count).max(999, count).describe('Topics to work on at once.'),
    'time-limit': duration.describe('For one turn, such as 60m.'),
    'keep-warm': duration.describe('How long an idle ACP agent stays running, such as 10m.'),
    'state-dir': path.describe('For sessions, clones and worktrees.'),
  },
  'acp: claude',
).partial();

export type RunnerFile = z.infer<typeof keys>;

export const runnerFile = keys.superRefine((file, context) => {
  const refuse = (message: string, ...at: string[]): void => context.addIssue({ code: 'custom', message, path: at });
  if (file.acp !== undefined && file.exec !== undefined) refuse('Give acp or exec, and not both.', 'exec');
  for (const key of ['allow', 'auth-method'] as const)
    if (file.exec !== undefined && key in file) refuse('It is only for acp. Take it out.', key);
  if (file.acp !== undefined && 'history' in file) refuse('It is only for exec. Take it out.', 'history');
  const names = Object.keys(file.repos ?? {});
  if (file.cwd !== undefined && names.length > 0)
    refuse('With repos, the agent works in their worktrees. Take it out.', 'cwd');
  for (const [name, given] of Object.entries(file.repos ?? {})) {
    const { path: clone, url, copy } = given ?? {};
    if (entryFor(names, name) !== name)
      refuse('It is there twice. Letter case does not tell repositories apart.', 'repos', name);
    if (clone !== undefined && isPattern(name))
      refuse('One clone is one repository. Name it in place of the *.', 'repos', name, 'path');
    if (clone !== undefined && url !== undefined)
      refuse('With a path, nothing is cloned. Take one of them out.', 'repos', name, 'url');
    if (url !== undefined && url.includes('*') !== isPattern(name))
      refuse('It has a * if its repository has, and only then.', 'repos', name, 'url');
    if (copy?.length && clone === undefined)
      refuse('It copies from your clone. Give that as path, or copy files in setup.', 'repos', name, 'copy');
  }
});

/** For editors. */
export function runnerFileJsonSchema(): object {
  return { ...z.toJSONSchema(keys, { target: 'draft-7', io: 'input' }), title: runnerFileName };
}
