import { Refusal } from '../../platform/failures.js';
import { faultsOf } from '../../platform/fields.js';
import type { Tool } from './tool.js';

/** A tool that does not take the first two can tell them from the rest. Gemini CLI adds the third to any call. */
const needless = ['provider', 'kind', 'wait_for_previous'];

/** Forgives what loses nothing. An unknown field is refused, or a `description` would make an issue with no body. */
export function readInput({ name, input }: Tool, given: unknown): unknown {
  const filled = withoutBlanks(given);
  const result = input.safeParse(filled);
  const unknown = Object.keys(isRecord(filled) ? filled : {})
    .filter((field) => !Object.hasOwn(input.shape, field) && !needless.includes(field))
    .slice(0, 5)
    .map((field) => `${field.slice(0, 100)}: There is no such field.`);
  if (result.success && unknown.length === 0) return result.data;
  const faults = [...unknown, ...(result.error ? faultsOf(result.error) : [])];
  throw new Refusal('invalid', `${faults.join('; ')} (${name} takes ${fieldsOf(input)}.)`);
}

function fieldsOf({ shape }: Tool['input']): string {
  const names = Object.keys(shape);
  const needed = names.filter((name) => !shape[name]?.safeParse(undefined).success);
  const others = names.filter((name) => !needed.includes(name));
  const parts = [needed.join(', '), others.length > 0 && `optionally ${others.join(', ')}`];
  return parts.filter(Boolean).join(', and ') || 'no fields';
}

/** Models send null or empty text for what they leave out. No tool's input is deeper than a list of objects. */
function withoutBlanks(value: unknown, depth = 3): unknown {
  if (depth === 0) return value;
  if (Array.isArray(value)) return value.map((entry) => withoutBlanks(entry, depth - 1));
  if (!isRecord(value)) return value;
  const filled = Object.entries(value).filter(([, field]) => field !== null && field !== '');
  return Object.fromEntries(filled.map(([name, field]) => [name, withoutBlanks(field, depth - 1)]));
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
