import { proxyLocalActivities } from '@temporalio/workflow';

const { think } = proxyLocalActivities({ startToCloseTimeout: '5s' });

export async function floor(sessionId) {
  await think(sessionId);
}
