// What the server, the runner and the web app all have to know of files.

export const fileLimits = {
  perMessage: 10,
  bytes: 25 * 2 ** 20,
  /** Files are stored in pieces of this size, and an upload can be split at any multiple of it. */
  chunkBytes: 256 * 1024,
} as const;

export const tooLarge = `It is over the limit of ${fileLimits.bytes / 2 ** 20} MB.`;
export const tooMany = `It is past the limit of ${fileLimits.perMessage} files in one message.`;

/** A file whose bytes Doorsill has. */
export interface StoredFile {
  id: string;
  /** Outside text, which says nothing of its type. */
  name: string;
  mediaType: string;
  size: number;
}

/** The images that browsers and models take, and that can hold no script. Each has its usual extension. */
export const rasterTypes: Record<string, string> = {
  'image/png': 'png',
  'image/jpeg': 'jpg',
  'image/gif': 'gif',
  'image/webp': 'webp',
};

export function isRaster(mediaType: string | null): boolean {
  return mediaType !== null && Object.hasOwn(rasterTypes, mediaType);
}

export function filePath(id: string): string {
  return `/api/v1/files/${id}`;
}

/** The IDs of the files of Doorsill's own that the text links to, in order. */
export function linkedFileIds(text: string): string[] {
  const links = text.matchAll(/\/api\/v1\/files\/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/g);
  return [...new Set(Array.from(links, ([, id = '']) => id))];
}

/** Markdown that attaches the file to the message that holds it. */
export function fileMarkdown({ id, name, mediaType }: StoredFile): string {
  return `${isRaster(mediaType) ? '!' : ''}[${name.replace(/[\\[\]<>`*_@&]/g, '\\$&')}](${filePath(id)})`;
}
