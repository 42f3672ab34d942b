import { filePath, linkedFileIds, type StoredFile } from '../../platform/shared/files.js';

/** A file that a topic's messages or notifications link to. */
export interface TopicFile {
  id: string;
  name: string;
  /** For a provider's file: its URL there, less the query. */
  link: string | null;
  /** Both are null until it is stored. */
  mediaType: string | null;
  size: number | null;
  /** Why it could not be fetched. */
  failure: string | null;
}

export function storedAmong(files: TopicFile[]): StoredFile[] {
  const stored = files.flatMap(({ id, name, mediaType, size }) =>
    mediaType === null || size === null ? [] : { id, name, mediaType, size },
  );
  return [...new Map(stored.map((file) => [file.id, file])).values()];
}

/** What a file is served as. Only its bytes can make it an image. */
export function mediaTypeOf(sniffed: string | undefined, claimed: string | null | undefined): string {
  const essence = /^[\w.+-]{1,64}\/[\w.+-]{1,128}(?=\s*(;|$))/.exec(claimed?.toLowerCase() ?? '')?.[0];
  if (sniffed) return sniffed === 'image/apng' ? 'image/png' : sniffed;
  return essence === undefined || essence.startsWith('image/') ? 'application/octet-stream' : essence;
}

/** The text, with each link to a file of Doorsill's own leading to a provider's copy, or else to `publicUrl`. */
export function withFileUrls(text: string, copies: Map<string, string>, publicUrl: string): string {
  const link = /(!?)(\[(?:[^\\[\]\n]|\\.){0,500}\])\(([^\s()]{0,300}\/api\/v1\/files\/[0-9a-f-]{36})\)/g;
  return text.replace(link, (whole, mark: string, label: string, url: string) => {
    const [id] = linkedFileIds(url);
    if (!id) return whole;
    // Doorsill's own needs a sign-in, so it cannot show as an image there.
    return copies.has(id) ? `${mark}${label}(${copies.get(id)})` : `${label}(${publicUrl}${filePath(id)})`;
  });
}
