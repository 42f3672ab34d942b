import { readFile } from 'node:fs/promises';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import { isRaster } from '../platform/shared/files.js';
import type { Enclosure, LocalFile } from './files-in.js';
/** Models' APIs refuse a request with a larger image, or many more. The agent has those as files all the same. */
const imageLimits = { count: 10, bytes: 3_750_000, bytesInAll: 15_000_000 };

export function imagesAmong(files: LocalFile[]): LocalFile[] {
  let bytes = 0;
  return files
    .filter(({ mediaType, size }) => isRaster(mediaType) && size <= imageLimits.bytes)
    .filter(({ size }, index) => index < imageLimits.count && (bytes += size) <= imageLimits.bytesInAll);
}

/** A prompt as ACP's blocks. */
export async function contentOf({ text, files }: Enclosure, withImages: boolean): Promise<ContentBlock[]> {
  const blocks: ContentBlock[] = [{ type: 'text', text }];
  for (const { path, mediaType: mimeType } of withImages ? imagesAmong(files) : [])
    blocks.push({ type: 'image', mimeType, data: await readFile(path, 'base64') });
  return blocks;
}
