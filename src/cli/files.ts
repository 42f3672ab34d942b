import { createWriteStream } from 'node:fs';
import { mkdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { storedAmong, type TopicFile } from '../conversations/files/file.js';
import { OperatorError } from '../platform/operator-error.js';
import { fileLimits, fileMarkdown, tooLarge } from '../platform/shared/files.js';
import { paragraphs } from '../platform/text.js';
import { localNameOf } from '../runner/files-in.js';
import { callServer } from './call-server.js';
import { printList } from './print.js';
import { type ListFlags, readList } from './read-list.js';

/** Uploads the files, and returns the text with a link to each. */
export async function withFiles(text: string, paths: string[] = []): Promise<string> {
  if (paths.length > fileLimits.perMessage)
    throw new OperatorError(`A message can have ${fileLimits.perMessage} files.`);
  const links = [];
  for (const path of paths) {
    const found = await stat(path).catch(() => undefined);
    if (!found?.isFile()) throw new OperatorError(`There is no file ${path}.`);
    if (found.size > fileLimits.bytes) throw new OperatorError(`${path} was not sent. ${tooLarge}`);
    const content = new Blob([await readFile(path)]);
    links.push(fileMarkdown(await callServer((client) => client.uploadFile(basename(path), content))));
  }
  return paragraphs(text, ...links);
}

export async function list(topicId: string, flags: ListFlags & { save?: string }): Promise<void> {
  const files = await readList('/topics/:id/files', { id: topicId }, flags);
  if (flags.save) await save(files, flags.save);
  printList(files, flags, 'This topic has no files.', [
    ['NAME', 'TYPE', 'BYTES', 'ID'],
    ...files.map(({ id, name, mediaType, size, failure }) => [
      name,
      mediaType ?? failure ?? 'being fetched',
      String(size ?? '-'),
      id,
    ]),
  ]);
}

async function save(files: TopicFile[], folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const file of storedAmong(files)) {
    const { body } = await callServer((client) => client.downloadFile(file.id));
    await pipeline(body ?? [], createWriteStream(join(folder, localNameOf(file))));
  }
}
