import { shorten } from '../../platform/text.js';

/** Of a tool's answer, as JSON. The largest description and conversation that `read_artifact` gives fit whole. */
export const answerCharacters = 500_000;

/** No tool's page is longer, so cutting never takes an entry that the next page would not bring. */
const pageEntries = 50;

/**
 * The answer itself if it fits. Otherwise its longest texts and lists are cut, by halves, until it does, and
 * `shortened` says so. IDs and URLs are shorter than any text is cut to.
 */
export function fitAnswer(answer: object): object {
  let fitted = answer;
  for (let entries = 512; entries >= 1 && JSON.stringify(fitted).length > answerCharacters; entries /= 2) {
    const characters = Math.max(entries * 64, 500);
    const cut = (value: unknown, depth: number): unknown => {
      if (typeof value === 'string') return shorten(value, characters);
      if (typeof value !== 'object' || value === null) return value;
      if (Array.isArray(value))
        return value.slice(0, Math.max(entries, depth === 1 ? pageEntries : 0)).map((one) => cut(one, depth + 1));
      return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, cut(one, depth + 1)]));
    };
    fitted = {
      shortened: `This answer was too long, so each text is cut at ${characters} characters, and lists may end after ${entries} entries.`,
      ...(cut(answer, 0) as object),
    };
  }
  return fitted;
}
