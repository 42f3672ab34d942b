import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Each file's text, by its path under `src` with no extension. */
export type Sources = Map<string, string>;

/** Each may import those before it, and no other. `providers` is the interfaces, without the adapters. */
const core = [
  'platform',
  'providers',
  'accounts',
  'status',
  'conversations',
  'subscriptions',
  'turns',
  'writes',
  'routing',
  'operations',
];

/** What each other part may import, besides itself. */
const mayImport: Record<string, string[]> = {
  ...Object.fromEntries(core.map((part, index) => [part, core.slice(0, index)])),
  local: ['platform'],
  ingress: core,
  activities: [...core, 'ingress'],
  workflows: [...core, 'ingress', 'activities'],
  api: core,
  adapter: [...core, 'ingress'],
  wiring: [...core, 'ingress', 'activities', 'api', 'adapter', 'local'],
  client: core,
  runner: ['client'],
  web: ['client'],
  cli: [...core, 'client', 'runner', 'local', 'wiring'],
  demo: [...core, 'client', 'runner', 'local', 'wiring', 'cli', 'stand-ins'],
  'stand-ins': [],
};

/** Plain rules that the server has in common with its clients. */
const shared = 'platform/shared/';

function partOf(file: string): string {
  if (file === 'server' || file === 'worker') return 'wiring';
  if (file === 'cli/demo') return 'demo';
  return /^providers\/.+\//.test(file) ? 'adapter' : file.split('/')[0]!;
}

export function readSources(root: string): Sources {
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) => /\.tsx?$/.test(file));
  return new Map(files.map((file) => [file.replace(/\.tsx?$/, ''), readFileSync(join(root, file), 'utf8')]));
}

/** `target` is a key of `Sources`, or a package. */
function importsOf(sources: Sources, file: string) {
  const statements = sources
    .get(file)!
    .matchAll(/^(?:import|export) (type )?[^;'=]*?from '(.+)';|\bimport\('(.+?)'\)/gm);
  return Array.from(statements, ([, type, named, dynamic]) => {
    const specifier = (named ?? dynamic)!;
    const isOurs = specifier.startsWith('.');
    const target = isOurs ? join(dirname(file), specifier).replace(/\.js$/, '') : specifier;
    return { target, isOurs, isType: type !== undefined, isLazy: dynamic !== undefined };
  }).filter(({ target, isOurs }) => !isOurs || sources.has(target));
}

/**
 * It can reach no database, server or disk, and nor can anything that it loads. It loads no library either: each
 * workflow runs its modules afresh, and zod alone would add 3 ms to every delivery.
 */
function isPure(sources: Sources, file: string): boolean {
  return importsOf(sources, file).every(({ target, isOurs, isType }) => {
    if (target === 'platform/postgres/database') return false;
    return isType || (isOurs ? isPure(sources, target) : target === '@temporalio/common');
  });
}

export function brokenImportRules(sources: Sources): string[] {
  return [...sources.keys()].flatMap((file) => {
    const part = partOf(file);
    if (!(part in mayImport)) return `${file} is in no part`;
    return importsOf(sources, file).flatMap(({ target, isOurs, isType, isLazy }) => {
      const broken = (why: string) => `${file} imports ${target}, ${why}`;
      if (!isOurs) return [];
      const other = partOf(target);
      if (part === 'adapter' && other === part && file.split('/')[1] !== target.split('/')[1])
        return broken('of another provider');
      if (file.startsWith(shared)) return target.startsWith(shared) ? [] : broken('which is not shared');
      if (target.startsWith(shared) && ['client', 'runner', 'web'].includes(part)) return [];
      if (other === part || (target === 'cli/demo' && isLazy)) return [];
      if (!mayImport[part]!.includes(other)) return broken(`which ${part} may not`);
      if (part === 'client' && !isType) return broken('and not only for its types');
      if (part === 'workflows' && !isType && !isPure(sources, target)) return broken('which is not pure');
      return [];
    });
  });
}
