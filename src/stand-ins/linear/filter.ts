import { z } from 'zod';
import { validated } from './errors.js';

const instant = z.union([z.iso.datetime({ offset: true }), z.iso.date()]).transform((text) => Date.parse(text));

type Predicate = (value: unknown) => boolean;

/** Compiles a filter whose shape GraphQL has checked. A bad date is refused even when there is nothing to match. */
export function matches(filter: object): Predicate {
  const conditions = Object.entries(filter)
    .filter(([, operand]) => operand !== null)
    .map(([key, operand]) => condition(key, operand));
  return (value) => conditions.every((holds) => holds(value));
}

function condition(key: string, operand: unknown): Predicate {
  switch (key) {
    case 'eq':
      return (value) => value === operand;
    case 'eqIgnoreCase':
      return (value) => String(value).toLowerCase() === String(operand).toLowerCase();
    case 'containsIgnoreCase':
      return (value) => String(value).toLowerCase().includes(String(operand).toLowerCase());
    case 'some':
    case 'every': {
      const holds = matches(operand as object);
      return (records) => (records as unknown[])[key](holds);
    }
    case 'in': {
      const allowed = new Set(operand as unknown[]);
      return (value) => allowed.has(value);
    }
    case 'gt':
    case 'gte': {
      const earliest = validated(instant, operand) + (key === 'gt' ? 1 : 0);
      return (value) => Date.parse(String(value)) >= earliest;
    }
    case 'and':
    case 'or': {
      const branches = (operand as object[]).map(matches);
      return (value) => branches[key === 'and' ? 'every' : 'some']((holds) => holds(value));
    }
    default: {
      const holds = matches(operand as object);
      // A field asked of a collection, as in `labels: {name}`, needs one member to match.
      return (value) =>
        [value].flat().some((record) => record !== null && holds((record as Record<string, unknown>)[key]));
    }
  }
}
