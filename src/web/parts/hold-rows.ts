// A row that goes from under the mouse leaves its room until the mouse leaves the list, so the next does not move up.
const rows = '.column :is(.rows > li, .open-ask, .section)';

interface Neighbours {
  row: Element;
  next: HTMLElement;
  /** Where the content of `next` began. */
  top: number;
}

/** Scrolling does not change it. A row that becomes the first loses its border. */
function topOf(element: HTMLElement): number {
  const columnTop = element.closest('.column')?.getBoundingClientRect().top ?? 0;
  return element.getBoundingClientRect().top + element.clientTop - columnTop;
}

/** Of the row that `element` is in, and of each that holds that row: a section goes with the last of its rows. */
function neighboursOf(element: Element | null): Neighbours[] {
  const row = element?.closest(rows);
  if (!row) return [];
  const next = row.nextElementSibling;
  return [
    ...(next instanceof HTMLElement ? [{ row, next, top: topOf(next) }] : []),
    ...neighboursOf(row.parentElement),
  ];
}

/** Returns a function to call with each change of the page. `onClosedUp` is called when a list has closed up. */
export function holdRows(onClosedUp: () => void): () => void {
  let pointed: Element | null = null;
  let neighbours: Neighbours[] = [];

  function hold({ next, top }: Neighbours): void {
    const marginTop = `${top - topOf(next)}px`;
    const room = next.animate({ marginTop: [marginTop, marginTop] }, { fill: 'forwards', composite: 'add' });
    function closeUp(): void {
      room.cancel();
      onClosedUp();
    }
    next.parentElement?.addEventListener('pointerleave', closeUp, { once: true });
  }

  function onPointer({ target, pointerType }: PointerEvent): void {
    // A dialog lies over the row that it belongs to, and a finger never leaves a list.
    pointed = pointerType === 'mouse' && target instanceof Element && !target.closest('dialog') ? target : null;
    neighbours = neighboursOf(pointed);
  }
  for (const type of ['pointermove', 'pointerdown'] as const) addEventListener(type, onPointer);

  return () => {
    const gone = neighbours.find(({ row, next, top }) => !row.isConnected && next.isConnected && topOf(next) < top);
    if (gone) hold(gone);
    // A button can go before its row does.
    if (!pointed?.isConnected) pointed = neighbours.find(({ row }) => row.isConnected)?.row ?? null;
    neighbours = neighboursOf(pointed);
  };
}
