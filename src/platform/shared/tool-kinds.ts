/** The kinds that ACP sorts tool calls into. */
export const toolKinds = [
  'read',
  'search',
  'think',
  'fetch',
  'edit',
  'move',
  'delete',
  'execute',
  'switch_mode',
  'other',
] as const;
export type ToolKind = (typeof toolKinds)[number];
