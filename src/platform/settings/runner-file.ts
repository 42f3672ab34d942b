import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import {
  CST,
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  parseDocument,
  visit,
} from 'yaml';
import { OperatorError } from '../operator-error.js';
import { runnerFile, type RunnerFile } from './runner-schema.js';
import { findInvisible, readText } from './typed-text.js';

/** Reads and checks `doorsill.yaml`. Its paths come back absolute. An error names the line, the key and the fix. */
export function readRunnerFile(path: string): RunnerFile {
  return withAbsolutePaths(parseRunnerFile(readText(path), path), dirname(path));
}

export function parseRunnerFile(given: string, path: string): RunnerFile {
  const text = given.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const fault = (offset: number, words: string): string =>
    `${path}, line ${lineCounter.linePos(offset).line}: ${words}`;

  const invisible = findInvisible(withoutComments(text));
  if (invisible) throw new OperatorError(fault(invisible.index, `It has ${invisible.name}. Type the line again.`));
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) {
    const fix =
      problem.code === 'DUPLICATE_KEY'
        ? 'Keep one of them.'
        : 'Indent with spaces, and put quotes around a value that has ": " or begins with a sign.';
    throw new OperatorError(fault(problem.pos[0], `This is not YAML: ${problem.message.replace(/\.$/, '')}. ${fix}`));
  }

  visit(document, {
    Node(_key, node) {
      const fix = misreading(node, document, text);
      if (fix) throw new OperatorError(fault(node.range?.[0] ?? 0, fix));
    },
  });

  const result = runnerFile.safeParse(document.toJS() ?? {});
  if (result.success) return result.data;
  const faults = result.error.issues.flatMap((issue) => {
    const paths = issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
    const message = (issue.code === 'invalid_key' && issue.issues[0]?.message) || issue.message;
    return paths.map((keys) =>
      fault(offsetOf(document, keys), keys.length === 0 ? message : `${keys.join('.')}: ${message}`),
    );
  });
  throw new OperatorError([...new Set(faults)].slice(0, 10).join('\n'));
}

/** What to change, where YAML would take a value for something that its writer did not mean. */
function misreading(node: Node, document: Document, text: string): string | undefined {
  if (isAlias(node)) return node.resolve(document) ? undefined : 'Put quotes around a value that begins with *.';
  if (node.tag !== undefined && !node.tag.startsWith('tag:yaml.org'))
    return 'Put quotes around a value that begins with !.';
  const isJoined =
    isScalar(node) && node.type === 'PLAIN' && text.slice(node.range?.[0], node.range?.[1]).includes('\n');
  return isJoined
    ? 'YAML would join these lines into one. Write | after the key to keep them apart, or > to join them.'
    : undefined;
}

/** The text with spaces in place of its comments, where any character may stand. */
function withoutComments(text: string): string {
  const marks: string[] = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];
  let isValue = false;
  return Array.from(new Lexer().lex(text), (token) => {
    const isComment = token.startsWith('#') && !isValue;
    isValue = token === CST.SCALAR;
    return marks.includes(token) ? '' : isComment ? ' '.repeat(token.length) : token;
  }).join('');
}

/** Where the deepest of these keys that the file has is written. */
function offsetOf({ contents }: Document, keys: PropertyKey[]): number {
  let [node, offset]: [unknown, number] = [contents, contents?.range?.[0] ?? 0];
  for (const key of keys) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    const written: unknown = pair?.key ?? (isSeq(node) ? node.get(key, true) : undefined);
    if (isScalar(written)) offset = written.range?.[0] ?? offset;
    node = pair?.value;
  }
  return offset;
}

function withAbsolutePaths(file: RunnerFile, folder: string): RunnerFile {
  const absolute = (path: string | undefined): string | undefined =>
    path && resolve(folder, path.replace(/^~(?=\/|$)/, homedir));
  const each = <Value>(
    entries: Record<string, Value> | undefined,
    change: (value: Value) => Value,
  ): Record<string, Value> | undefined =>
    entries && Object.fromEntries(Object.entries(entries).map(([name, value]) => [name, change(value)]));
  return {
    ...file,
    cwd: absolute(file.cwd),
    sandbox: file.sandbox && { ...file.sandbox, read: file.sandbox.read?.map((path) => absolute(path) ?? path) },
    instructions: absolute(file.instructions),
    'state-dir': absolute(file['state-dir']),
    repos: each(file.repos, (repo) => ({ ...repo, path: absolute(repo?.path) })),
    profiles: each(file.profiles, (profile) => ({ ...profile, instructions: absolute(profile.instructions) })),
  };
}
