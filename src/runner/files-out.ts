import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, isAbsolute, join, resolve, sep } from 'node:path';
import { unescape } from 'node:querystring';
import {
  fileLimits,
  fileMarkdown,
  linkedFileIds,
  type StoredFile,
  tooLarge,
  tooMany,
} from '../platform/shared/files.js';
import { folders, type Workspace } from './driver.js';
import { usePlainFile } from './inside.js';
import { messageOf } from './runner-error.js';
import { Scope } from './scope.js';
import { ServerLink } from './server-link.js';
import { cut, paragraphs } from './text.js';

/** For all of a reply's files together. */
const uploadMs = 300_000;

interface Link {
  /** Its place in the reply. */
  start: number;
  end: number;
  label: string;
  isImage: boolean;
  target: string;
}

/** The links and images that lead to a path on this machine, and not to a URL. Those in code are mere text. */
export async function findPathLinks(reply: string): Promise<Link[]> {
  if (!/\][(:]/.test(reply)) return [];
  // Most replies have no link, so most runners never load these.
  const [{ fromMarkdown }, { visit, SKIP }] = await Promise.all([
    import('mdast-util-from-markdown'),
    import('unist-util-visit'),
  ]);
  const tree = fromMarkdown(reply);
  const defined = new Map<string, string>();
  visit(tree, 'definition', ({ identifier, url }) => void defined.set(identifier, url));
  const links: Link[] = [];
  visit(tree, (node) => {
    if (!['link', 'image', 'linkReference', 'imageReference'].includes(node.type)) return undefined;
    const url = 'url' in node ? node.url : 'identifier' in node ? defined.get(node.identifier) : undefined;
    const target = url?.replace(/^file:\/\/(?=\/)/, '') ?? '';
    if (/^([a-z][\w+.-]*:|\/\/|#|$)/i.test(target) || linkedFileIds(target).length > 0) return undefined;
    const [first] = 'children' in node ? node.children : [];
    const label = ('alt' in node ? node.alt : first && 'value' in first ? first.value : '') ?? '';
    const [start = 0, end = 0] = [node.position?.start.offset, node.position?.end.offset];
    links.push({ start, end, label, isImage: 'alt' in node, target: unescape(target) });
    return SKIP;
  });
  return links;
}

export function readOutputFile(folder: string, path: string): Promise<Buffer<ArrayBuffer>> {
  return usePlainFile({ folder, path, called: 'the output folder' }, 'read', async (file, size) => {
    if (size > fileLimits.bytes) throw new Error(tooLarge);
    return file.readFile();
  });
}

/** Uploads the files in the output folder that a reply links to. Returns the reply with links to the server's copies. */
export async function sendFiles(
  link: ServerLink,
  { directory, folder }: Pick<Workspace, 'directory' | 'folder'>,
  reply: string,
  wanted: AbortSignal,
): Promise<string> {
  const output = join(folder, folders.output);
  const uploaded = new Map<string, StoredFile>();
  const problems = new Set<string>();
  const deadline = performance.now() + uploadMs;

  async function upload(path: string): Promise<StoredFile> {
    if (uploaded.size >= fileLimits.perMessage) throw new Error(tooMany);
    const [id, content] = [randomUUID(), new Blob([await readOutputFile(output, path)])];
    const name = cut(basename(path).replace(/\p{Cc}/gu, ' '), 200);
    return new Scope(wanted)
      .abortAfter(Math.max(deadline - performance.now(), 0), new Error('Doorsill did not take it in time.'))
      .run((inTime) =>
        link.persist(inTime, (api, signal) => api.uploadFile(name, content, { id, signal }), uploadMs / 1000),
      );
  }

  let [sent, done] = ['', 0];
  for (const { start, end, label, isImage, target } of await findPathLinks(reply)) {
    const paths = [resolve(output, target), resolve(directory, target)];
    const path = paths.find((one) => one.startsWith(output + sep) && (isAbsolute(target) || existsSync(one)));
    // Agents link to source files all the time.
    if (!path && !isImage) continue;
    try {
      if (!path) throw new Error('It is not in the output folder.');
      const file = uploaded.get(path) ?? (await upload(path));
      uploaded.set(path, file);
      sent +=
        reply.slice(done, start) + fileMarkdown({ ...file, name: cut(label.replace(/\s+/g, ' '), 200) || file.name });
      done = end;
    } catch (error) {
      wanted.throwIfAborted();
      problems.add(`\`${cut(basename(target).replace(/[`\s]+/g, ' '), 100)}\` was not attached. ${messageOf(error)}`);
    }
  }
  return paragraphs(sent + reply.slice(done), ...[...problems].slice(0, fileLimits.perMessage));
}
