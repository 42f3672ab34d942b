import type { TopicFile } from '../conversations/files/file.js';
import { fileLimits, type StoredFile } from '../platform/shared/files.js';
import { AgentCalls } from './agent-calls.js';

/** Small enough for a slow line, since the server waits only ten seconds for a request. */
const partBytes = 2 * fileLimits.chunkBytes;

/** A browser has no `randomUUID` over plain http. */
function newId(): string {
  const hex = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0'));
  return hex.join('').replace(/^(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-');
}

/** Adds what people and agents do with files. */
export class FileCalls extends AgentCalls {
  /** A message has the file once its text links to it, as `fileMarkdown` does. With the same `id`, it is safe to repeat. */
  async uploadFile(
    name: string,
    content: Blob,
    { id = newId(), signal }: { id?: string; signal?: AbortSignal } = {},
  ): Promise<StoredFile> {
    const headers = { 'Content-Type': content.type || 'application/octet-stream' };
    for (let offset = 0; offset === 0 || offset < content.size; offset += partBytes) {
      const query = { name, size: content.size, offset };
      const body = content.slice(offset, offset + partBytes);
      const file = await this.call<StoredFile | undefined>('PUT', ['files', id], { query, headers, body, signal });
      if (file) return file;
    }
    throw new Error('The server lacks a part of the file that it took.');
  }

  /** The answer's body is the file's bytes. */
  downloadFile(id: string, signal?: AbortSignal): Promise<Response> {
    return this.send('GET', ['files', id], { signal });
  }

  async listFiles(topicId: string): Promise<TopicFile[]> {
    return (await this.call<{ files: TopicFile[] }>('GET', ['topics', topicId, 'files'])).files;
  }
}
