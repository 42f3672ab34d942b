import {
  Kind,
  valueFromASTUntyped,
  type DocumentNode,
  type FieldNode,
  type OperationDefinitionNode,
  type SelectionSetNode,
} from 'graphql';
import { DEFAULT_PAGE_SIZE } from './connection.js';

export const MAX_COMPLEXITY = 10_000;

/**
 * Estimates Linear's price for an operation: a tenth of a point for a property, one for an object, and a page's
 * items as many times as were asked for, however few exist. Nested pages therefore multiply.
 */
export function complexity(
  document: DocumentNode,
  operation: OperationDefinitionNode,
  variables: Record<string, unknown>,
): number {
  const fragments = document.definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);

  function fieldsOf(set: SelectionSetNode | undefined): FieldNode[] {
    return (set?.selections ?? []).flatMap((selection) => {
      if (selection.kind === Kind.FIELD) return [selection];
      if (selection.kind === Kind.INLINE_FRAGMENT) return fieldsOf(selection.selectionSet);
      return fieldsOf(fragments.find((fragment) => fragment.name.value === selection.name.value)?.selectionSet);
    });
  }

  function pageSize(field: FieldNode): number {
    const first = field.arguments?.find((argument) => argument.name.value === 'first');
    return Number((first && valueFromASTUntyped(first.value, variables)) ?? DEFAULT_PAGE_SIZE);
  }

  function tenths(field: FieldNode): number {
    if (!field.selectionSet) return 1;
    const children = fieldsOf(field.selectionSet);
    const own = children.some(isPageItems) ? 0 : 10;
    return children.reduce((sum, child) => sum + tenths(child) * (isPageItems(child) ? pageSize(field) : 1), own);
  }

  return Math.ceil(fieldsOf(operation.selectionSet).reduce((sum, field) => sum + tenths(field), 0) / 10);
}

function isPageItems({ name }: FieldNode): boolean {
  return name.value === 'nodes' || name.value === 'edges';
}
