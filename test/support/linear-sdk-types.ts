// The SDK ships no schema, but its declarations are generated from one, a type for each type.
import { readdirSync, readFileSync } from 'node:fs';
import { Kind, parse, type SelectionSetNode, type ValueNode, visit } from 'graphql';
import { packageFile } from '../../src/platform/package-file.js';

const folder = packageFile('node_modules/@linear/sdk/dist');
const declarations = readdirSync(folder)
  .filter((file) => /^index-.*\.d\.mts$/.test(file))
  .map((file) => readFileSync(`${folder}/${file}`, 'utf8'))
  .join('\n');

/** Each type's fields, and the type of each. Names are in lower case, since the generator makes `ID` into `Id`. */
const types = new Map<string, Map<string, string>>();
for (const [, name, body] of declarations.matchAll(/^type (\w+)(?:\$\d)? = (?:\w+ & )*\{\n(.*?)^\};/gms)) {
  const fields = [...body!.matchAll(/^ {2}(\w+)\??: (?:\w+<)*(\w+)/gm)];
  if (!types.has(name!.toLowerCase()))
    types.set(name!.toLowerCase(), new Map(fields.map(([, field, type]) => [field!, type!])));
}

export const typeOfField = (type: string, field: string) => types.get(type.toLowerCase())?.get(field);
const isKnown = (type: string) => types.has(type.toLowerCase()) || typeOfField('Scalars', type) !== undefined;

/** The fields, arguments and types that a document names and the SDK does not have. */
export function unknownToSdk(text: string): string[] {
  const unknown: string[] = [];

  function checkValue(type: string, name: string, value: ValueNode): void {
    const inner = typeOfField(type, name);
    if (!inner) unknown.push(`${type}.${name}`);
    else if (value.kind === Kind.LIST) for (const each of value.values) checkValue(type, name, each);
    else if (value.kind === Kind.OBJECT)
      for (const each of value.fields) checkValue(inner, each.name.value, each.value);
  }

  function checkSelections(type: string, { selections }: SelectionSetNode): void {
    for (const selection of selections) {
      if (selection.kind === Kind.INLINE_FRAGMENT)
        checkSelections(selection.typeCondition?.name.value ?? type, selection.selectionSet);
      if (selection.kind !== Kind.FIELD) continue;
      const name = selection.name.value;
      const inner = typeOfField(type, name);
      if (!inner) unknown.push(`${type}.${name}`);
      for (const argument of selection.arguments ?? [])
        checkValue(`${type}${name}Args`, argument.name.value, argument.value);
      if (inner && selection.selectionSet) checkSelections(inner, selection.selectionSet);
    }
  }

  visit(parse(text), {
    NamedType({ name }) {
      if (!isKnown(name.value)) unknown.push(name.value);
    },
    OperationDefinition: ({ operation, selectionSet }) => checkSelections(operation, selectionSet),
    FragmentDefinition: ({ typeCondition, selectionSet }) => checkSelections(typeCondition.name.value, selectionSet),
  });
  return unknown;
}
