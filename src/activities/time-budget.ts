import { activityInfo } from '@temporalio/activity';

/** How long a remote call may take, so that it has ended before Temporal starts the next attempt. */
export function timeBudgetMs(): number {
  return activityInfo().startToCloseTimeoutMs * 0.75;
}
