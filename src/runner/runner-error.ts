/**
 * A fault that would fail every turn alike, and that only the operator can mend. It ends the runner, and the turns
 * in hand go back at no cost. Its message names the fix.
 */
export class RunnerError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
