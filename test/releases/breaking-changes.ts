import type { Interface } from './interface.js';

type Node = Record<string, unknown>;
const isNode = (value: unknown): value is Node => typeof value === 'object' && value !== null;
const nodeAt = (node: unknown, ...path: string[]): Node =>
  path.reduce<Node>((inner, key) => (isNode(inner[key]) ? inner[key] : {}), isNode(node) ? node : {});

/** What one place in a request or an answer can hold, over all the branches of its unions. */
interface Field {
  isInput: boolean;
  parent?: string;
  isRequired: boolean;
  types: Set<string>;
  values: Set<unknown>;
  bounds: Record<string, unknown>;
}

function fieldsOf({ openapi, tools, settings }: Interface): Map<string, Field> {
  const fields = new Map<string, Field>();

  function add(
    path: string,
    given: Node,
    place: Pick<Field, 'isInput' | 'parent' | 'isRequired'>,
    inUnion = false,
  ): void {
    const schema = typeof given.$ref === 'string' ? nodeAt(openapi, ...given.$ref.split('/').slice(1)) : given;
    const field = fields.get(path) ?? { ...place, types: new Set(), values: new Set(), bounds: {} };
    fields.set(path, field);
    for (const type of [schema.type ?? []].flat()) field.types.add(type as string);
    for (const value of [schema.enum ?? schema.const ?? []].flat()) field.values.add(value);
    for (const [key, value] of Object.entries(schema))
      if (/^(exclusiveM|m)(in|ax)|^(pattern|format|default)$/.test(key)) field.bounds[key] = value;
    for (const key of ['anyOf', 'oneOf', 'allOf'])
      for (const branch of Object.values(nodeAt(schema, key))) add(path, branch as Node, place, true);
    if (isNode(schema.items)) add(`${path}[]`, schema.items, { ...place, parent: path, isRequired: false });
    for (const [name, inner] of Object.entries(nodeAt(schema, 'properties'))) {
      const isRequired = !(inUnion && place.isInput) && [schema.required].flat().includes(name);
      add(`${path}.${name}`, inner as Node, { ...place, parent: path, isRequired });
    }
  }

  const [input, output] = [true, false].map((isInput) => ({ isInput, isRequired: false }));
  for (const [path, methods] of Object.entries(openapi.paths ?? {}))
    for (const [method, operation] of Object.entries(methods)) {
      const route = `${method.toUpperCase()} ${path}`;
      const json = (...at: string[]) => nodeAt(operation, ...at, 'content', 'application/json', 'schema');
      add(route, json('requestBody'), input!);
      for (const one of Object.values(nodeAt(operation, 'parameters')) as Node[])
        add(`${route} ${String(one.name)}`, nodeAt(one, 'schema'), {
          isInput: true,
          parent: route,
          isRequired: one.required === true,
        });
      for (const status of Object.keys(nodeAt(operation, 'responses')))
        add(`${route} ${status}`, json('responses', status), output!);
    }
  for (const [name, schema] of Object.entries({ ...tools, settings })) add(name, schema, input!);
  return fields;
}

function isTighter(key: string, before: unknown, now: unknown): boolean {
  if (key === 'default') return before !== undefined && JSON.stringify(before) !== JSON.stringify(now);
  if (now === undefined || now === before) return false;
  if (typeof before !== 'number' || typeof now !== 'number') return true;
  return /min/i.test(key) ? now > before : now < before;
}

/** What would fail today, of a program written against a release. Adding is no break, unless it is required. */
export function breakingChanges(released: Interface, current: Interface): string[] {
  const [before, now] = [fieldsOf(released), fieldsOf(current)];
  const breaks = released.names.filter((name) => !current.names.includes(name)).map((name) => `${name} is gone`);
  for (const [path, old] of before) {
    const field = now.get(path);
    if (!field) {
      breaks.push(`${path} is gone`);
      continue;
    }
    const [narrow, wide] = old.isInput ? [old, field] : [field, old];
    if (wide.types.size > 0 && [...narrow.types].some((type) => !wide.types.has(type)))
      breaks.push(`${path} has another type`);
    if (wide.isRequired && !narrow.isRequired)
      breaks.push(`${path} is ${old.isInput ? 'now required' : 'no longer always there'}`);
    if (!old.isInput) continue;
    if (field.values.size > 0 && (old.values.size === 0 || [...old.values].some((value) => !field.values.has(value))))
      breaks.push(`${path} takes fewer values`);
    for (const key of Object.keys({ ...old.bounds, ...field.bounds }))
      if (isTighter(key, old.bounds[key], field.bounds[key])) breaks.push(`${path} has another ${key}`);
  }
  for (const [path, { isInput, isRequired, parent = '' }] of now)
    if (isInput && isRequired && !before.has(path) && before.has(parent)) breaks.push(`${path} is new and required`);
  return breaks;
}
