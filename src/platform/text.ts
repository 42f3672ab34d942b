/** Postgres cannot store NUL. It is the only character that Doorsill changes; half of a surrogate pair is none. */
export function storable(text: string): string {
  return text.replaceAll('\0', '\uFFFD').toWellFormed();
}

/** At most `limit` UTF-16 units, ending in an ellipsis if anything was cut. */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
