import type { ArtifactState, Checks, Verdict } from '../providers/artifact.js';
import type { Snapshot } from '../providers/snapshot.js';

/** An artifact as a new subscriber is shown it. */
export interface Current {
  title?: string;
  url?: string;
  state?: ArtifactState['state'];
  stateName?: string;
  gone?: ArtifactState['gone'];
  labels?: string[];
  headSha?: string;
  draft?: boolean;
  mergeConflict?: boolean;
  behindBase?: true;
  reviews?: { author: string; state: Verdict }[];
  checks?: Checks;
}

export function currentOf({ fields, reviews, checks, conflict = false, mergeState }: Snapshot): Current {
  const { title, address, state, labels, head, draft } = fields;
  return {
    title,
    url: address.url,
    state: state?.state,
    stateName: state?.workflowState?.name,
    gone: state?.gone,
    labels: labels?.map(({ name }) => name).sort(),
    ...(head !== undefined && {
      headSha: head,
      draft,
      mergeConflict: conflict,
      ...(mergeState === 'behind' && { behindBase: true }),
      reviews: latestVerdicts(reviews),
      checks: checks ?? { headSha: head, state: 'none', checks: [] },
    }),
  };
}

/** Each reviewer's latest. A later comment does not withdraw an approval or a request for changes. */
function latestVerdicts(reviews: Snapshot['reviews']): Current['reviews'] {
  const inOrder = Object.entries(reviews).sort(
    ([idA, a], [idB, b]) => a.at - b.at || idA.localeCompare(idB, 'en', { numeric: true }),
  );
  const latest = new Map<string, Verdict>();
  for (const [, { author, verdict }] of inOrder) {
    if (verdict !== 'commented' || !latest.has(author)) latest.set(author, verdict);
  }
  return Array.from(latest, ([author, state]) => ({ author, state }));
}
