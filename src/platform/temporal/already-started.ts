import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';

/** For a start that may be a repeat. */
export function unlessAlreadyStarted(error: unknown): void {
  if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
}
