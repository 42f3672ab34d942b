import type { ReactNode } from 'react';

/** Ends a list that has more. `of` names what that is. */
export function ShowMore({ of, showMore }: { of: string; showMore: (() => void) | undefined }): ReactNode {
  return (
    showMore && (
      <button className="button show-more" onClick={showMore}>
        Show more {of}
      </button>
    )
  );
}
