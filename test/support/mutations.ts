import fc from 'fast-check';

type Json = unknown;

const texts = [undefined, null, '', ' ', '\0', '\uD800', '__proto__', "'; DROP TABLE messages; --", 'x'.repeat(20_000)];
const values = [0, -1, 1.5, 2 ** 31, 2 ** 53, 1e308, [], {}, [null], true];
const times = ['0000-01-01T00:00:00Z', '9999-12-31T23:59:59.999Z', '2026-02-30T00:00:00Z', '2026-01-01T00:00:00+23:59'];

const hostile = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.string({ unit: 'binary' }),
  fc.constantFrom<Json>(...texts, ...values, ...times),
);

export function pathsIn(value: Json): string[][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])]);
}

export function replaced(value: Json, [key, ...rest]: string[], by: Json): Json {
  if (key === undefined) return by;
  if (typeof value !== 'object' || value === null) return value;
  const copy = Array.isArray(value) ? [...value] : { ...value };
  return Object.assign(copy, { [key]: replaced(Reflect.get(value, key), rest, by) });
}

/** A real body with a few of its values removed, or replaced by awkward ones. */
export function mutationsOf<Body>(body: Body): fc.Arbitrary<Body> {
  // GitHub's dozens of links would take most of the changes, and only one is read.
  const paths = pathsIn(body).filter((path) => !/^(?!html).*_url$|^_links/.test(path.at(-1)!));
  return fc
    .array(fc.tuple(fc.constantFrom(...paths), hostile), { minLength: 1, maxLength: 3 })
    .map((changes) => changes.reduce<Json>((value, [path, by]) => replaced(value, path, by), body) as Body);
}
