/** The server takes 5 MiB, and JSON can spend six bytes on a character. */
export const replyLimit = 500_000;

/** At most `limit` characters, ending in an ellipsis if anything was cut. */
export function cut(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1)}…`;
}

export function paragraphs(...parts: (string | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
