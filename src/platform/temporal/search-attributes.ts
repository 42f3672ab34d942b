import { defineSearchAttributeKey, type SearchAttributePair } from '@temporalio/common';

export const searchAttributes = {
  provider: defineSearchAttributeKey('DoorsillProvider', 'KEYWORD'),
  artifact: defineSearchAttributeKey('DoorsillArtifact', 'KEYWORD'),
  agent: defineSearchAttributeKey('DoorsillAgent', 'KEYWORD'),
  stage: defineSearchAttributeKey('DoorsillStage', 'KEYWORD'),
};

export type Stage =
  | 'received'
  | 'delivered'
  | 'sending'
  | 'watching'
  | 'reading'
  | 'awaiting-ack'
  | 'overdue'
  | 'leased'
  | 'backing-off'
  | 'waiting'
  | 'parked'
  | 'retrying'
  | 'failed'
  | 'done';

/** What the Temporal UI can find a workflow by. */
export interface Labels {
  provider?: string | null;
  artifact?: string | null;
  agent?: string | null;
  stage?: Stage;
}

export function labelPairs(labels: Labels): SearchAttributePair[] {
  return (['provider', 'artifact', 'agent', 'stage'] as const).flatMap((name) => {
    const value = labels[name];
    return value ? [{ key: searchAttributes[name], value }] : [];
  });
}
