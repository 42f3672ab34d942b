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
  reviews?: { author: string; state: Verdict }[];
  checks?: Checks;
}

export function currentOf({ fields, reviews, checks, conflict = false }: Snapshot): Current {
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
      reviews: standingVerdicts(reviews),
      checks: checks ?? { headSha: head, state: 'none', checks: [] },
    }),
  };
}

/** Each reviewer's latest. As on GitHub, a later comment does not withdraw an approval or a request for changes. */
function standingVerdicts(reviews: Snapshot['reviews']): Current['reviews'] {
  const inOrder = Object.entries(reviews).sort(
    ([idA, a], [idB, b]) => a.at - b.at || idA.localeCompare(idB, 'en', { numeric: true }),
  );
  const standing = new Map<string, Verdict>();
  for (const [, { author, verdict }] of inOrder) {
    if (verdict !== 'commented' || !standing.has(author)) standing.set(author, verdict);
  }
  return Array.from(standing, ([author, state]) => ({ author, state }));
}
