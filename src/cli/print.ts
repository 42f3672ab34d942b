export interface OutputFlags {
  json?: boolean;
}

/** Text from outside must not drive the terminal. */
export function forTerminal(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** As JSON, as a table whose first row is its heading, or as the line that says what to do when there is nothing. */
export function printList(entries: unknown[], { json }: OutputFlags, whenEmpty: string, table: string[][]): void {
  if (json) return console.log(JSON.stringify(entries, null, 2));
  if (entries.length === 0) return console.log(whenEmpty);
  const rows = table.map((row) => row.map((cell) => forTerminal(cell).replace(/\n/g, ' ')));
  const widths = rows[0]?.map((_heading, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

/** The token alone goes to standard output, so that `TOKEN=$(doorsill agent add NAME)` works. */
export function printToken(news: string, holder: { token: string }, json: boolean | undefined): void {
  if (json) return console.log(JSON.stringify(holder, null, 2));
  console.error(`${news} Keep this token: it is not shown again.`);
  console.log(holder.token);
}
