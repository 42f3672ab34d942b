export interface OutputFlags {
  json?: boolean;
}

/** Text from outside must not drive the terminal. */
export function forTerminal(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** `value` as JSON if that was asked for, and otherwise `text`. */
export function print(value: unknown, { json }: OutputFlags, text: string): void {
  console.log(json ? JSON.stringify(value, null, 2) : forTerminal(text));
}

/** As JSON, as a table whose first row is its heading, or as the line that says what to do when there is nothing. */
export function printList(entries: unknown[], flags: OutputFlags, whenEmpty: string, table: string[][]): void {
  print(entries, flags, entries.length === 0 ? whenEmpty : tableText(table));
}

export function tableText(table: string[][]): string {
  const rows = table.map((row) => row.map((cell) => cell.replace(/\r?\n/g, ' ')));
  const widths = rows[0]?.map((_heading, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  '));
  return lines.map((line) => line.trimEnd()).join('\n');
}

/** The token alone goes to standard output, so that `TOKEN=$(doorsill agent add NAME)` works. */
export function printToken(news: string, holder: { token: string }, json: boolean | undefined): void {
  if (!json) console.error(`${news} Keep this token: it is not shown again.`);
  print(holder, { json }, holder.token);
}
