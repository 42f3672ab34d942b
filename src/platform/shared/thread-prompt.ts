/** Stands on a line of its own between what a prompt from GitHub refers to, which is all quoted, and the request. */
export const requestHeading = 'The request:';

export function splitThreadPrompt(text: string): { context?: string; request: string } {
  const at = text.startsWith('This was asked on') ? text.indexOf(`\n${requestHeading}\n`) : -1;
  return at < 0
    ? { request: text }
    : { context: text.slice(0, at), request: text.slice(at + requestHeading.length + 2) };
}
