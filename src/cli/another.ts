/** Parses a flag that can be repeated. */
export function another(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}
