/** Where a control stands on the screen. */
export interface Place<Control = unknown> {
  control: Control;
  /** What a click on it does. A button that turns from Pause to Resume is another control. */
  meaning: string;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Longer than the slowest double click, and than it takes to hold back a finger that is already on its way. */
export const guardMs = 700;

const isSameControl = (a: Place, b: Place): boolean => a.control === b.control && a.meaning === b.meaning;

/** Rows that only touch can overlap by a fraction of a pixel. */
const overlaps = (a: Place, b: Place): boolean =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;

function changed<Control>(places: Place<Control>[], others: Place<Control>[]): Place<Control>[] {
  const byControl = new Map(others.map((place) => [place.control, place]));
  return places.filter((place) => {
    const other = byControl.get(place.control);
    return !other || !isSameControl(place, other) || other.left !== place.left || other.top !== place.top;
  });
}

/**
 * Returns a function to call with each change of the page. It gives the controls that have just come to stand where
 * another stood within the last `guardMs`.
 */
export function placeTracker<Control>(): (before: Place<Control>[], after: Place<Control>[], now: number) => Control[] {
  let vacated: (Place<Control> & { at: number })[] = [];
  return (before, after, now) => {
    vacated = [
      ...vacated.filter(({ at }) => now - at < guardMs),
      ...changed(before, after).map((place) => ({ ...place, at: now })),
    ];
    return changed(after, before)
      .filter((place) => vacated.some((old) => !isSameControl(old, place) && overlaps(old, place)))
      .map(({ control }) => control);
  };
}
