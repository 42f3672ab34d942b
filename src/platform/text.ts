/** Postgres cannot store NUL. It is the only character that Doorsill changes; half of a surrogate pair is none. */
export function storable(text: string): string {
  return text.replaceAll('\0', '\uFFFD').toWellFormed();
}

/** At most `limit` UTF-16 units, ending in an ellipsis if anything was cut. */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** Joins the parts that have any text, with a blank line between them. */
export function paragraphs(...parts: (string | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** The same for two names that differ only in letter case, or in ways that nobody can see. */
export function asTyped(name: string): string {
  return name
    .normalize('NFC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();
}

/** Someone else's words as a span of code, so that they stay text in Markdown. */
export function inlineCode(text: string): string {
  return `\`${shorten(text, 500)
    .replace(/[`\s]+/g, ' ')
    .trim()}\``;
}

/** To the minute, for people in any time zone. */
export function utcMinute(time: string | Date): string {
  return `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

/** In cents, or finer for an amount of less than one. */
export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;
}

/** A total is only a lower bound if some of its turns reported no cost. */
export function totalInDollars(amount: number, isLowerBound: boolean): string {
  return `${isLowerBound ? 'at least ' : ''}${dollars(amount)}`;
}
