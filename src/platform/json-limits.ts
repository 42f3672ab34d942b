import { Refusal } from './failures.js';

const jsonLimits = { depth: 64, values: 100_000 } as const;

const [quote, backslash, comma, openList, openObject, closeList, closeObject] = Array.from('"\\,[{]}', (mark) =>
  mark.charCodeAt(0),
);

/** Before parsing, since a few megabytes of brackets take gigabytes to parse and find fault with. */
export function refuseOversizedJson(text: string): void {
  let [depth, values] = [0, 0];
  for (let at = 0; at < text.length; at += 1) {
    const code = text.charCodeAt(at);
    if (code === quote) at = endOfString(text, at);
    else if (code === closeList || code === closeObject) depth -= 1;
    else if (code === openList || code === openObject || code === comma) {
      if (code !== comma && (depth += 1) > jsonLimits.depth)
        throw new Refusal('invalid', `It is nested deeper than the limit of ${jsonLimits.depth} levels.`);
      if ((values += 1) > jsonLimits.values)
        throw new Refusal('invalid', `It holds more than the limit of ${jsonLimits.values} values.`);
    }
  }
}

/** Most of a webhook is strings, and `indexOf` passes over them several times as fast as a loop. */
function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let escapes = 0;
    while (text.charCodeAt(at - 1 - escapes) === backslash) escapes += 1;
    if (escapes % 2 === 0) return at;
  }
  return text.length;
}
