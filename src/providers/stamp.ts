const stampAtStart =
  /^(?:<!-- doorsill:write:([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}) -->\r?\n)?`written by @[\w-]{1,64}`(?:\r?\n){0,2}/;

/**
 * Says who wrote it, in code so that the provider pings nobody of that name. Linear would show a marker as text,
 * and needs none: what is created there has the write's own ID.
 */
export function stamp(body: string, agent: string, marker?: string): string {
  return `${marker ? `<!-- doorsill:write:${marker} -->\n` : ''}\`written by @${agent}\`\n\n${body}`.trimEnd();
}

/** Anyone can type a marker. It means nothing until its author and our records bear it out. */
export function unstamp(text: string): { body: string; marker?: string } {
  const [found = '', marker] = stampAtStart.exec(text) ?? [];
  return { body: text.slice(found.length), marker };
}

/** Marks a comment as a status update, by which it is found again and is news to no agent. */
export function markAsStatus(body: string, id: string): string {
  return `<!-- doorsill:status:${id} -->\n${body}`;
}

export function statusIdOf(text: string): string | undefined {
  return /^<!-- doorsill:status:([0-9a-f-]{36}) -->/.exec(text)?.[1];
}
