// Rows close up, dialogs open and buttons change their words, often between the two halves of a double click.
// Whatever takes another control's place ignores the pointer for a moment, on every page. The keyboard is not held up.
import { holdRows } from './hold-rows.js';
import { guardMs, type Place, placeTracker } from './places.js';

const controls = 'button, a[href], [role=option], label:has([type=checkbox])';

const topDialog = (): Element | undefined => [...document.querySelectorAll('dialog[open]')].at(-1);

/** The controls that a click can reach now. An open dialog hides the rest. */
function measure(): Place<Element>[] {
  return [...(topDialog() ?? document).querySelectorAll(controls)].flatMap((control) => {
    const { left, top, right, bottom } = control.getBoundingClientRect();
    // The words of other controls hold counts and times, which change while they go on doing the same.
    const meaning =
      control.getAttribute('href') ?? (control.matches('.button, [role=option]') ? control.textContent : '');
    return bottom > 0 && top < innerHeight ? { control, meaning, left, top, right, bottom } : [];
  });
}

function ignorePointer(element: Element, pseudoElement?: string): void {
  element.animate({ pointerEvents: ['none', 'none'] }, { duration: guardMs, pseudoElement });
}

export function guardClicks(): void {
  const newcomers = placeTracker<Element>();
  let places: Place<Element>[] = [];
  let dialog: Element | undefined;
  const keepRoom = holdRows(onChange);

  function onChange(): void {
    keepRoom();
    const [before, dialogBefore] = [places, dialog];
    [places, dialog] = [measure(), topDialog()];
    for (const control of newcomers(before, places, performance.now())) ignorePointer(control);
    // A click beside a dialog closes it, and that is where the button that opened it stood.
    if (dialog && dialog !== dialogBefore) ignorePointer(dialog, '::backdrop');
  }

  // An observer runs before the next click can, which a frame's callback does not.
  new MutationObserver(onChange).observe(document.body, { childList: true, characterData: true, subtree: true });
  document.addEventListener('load', onChange, true);
  // People see these coming.
  for (const type of ['scroll', 'resize']) addEventListener(type, () => (places = measure()), true);
  // A click that is ignored beside a dialog must not take the focus out of its field.
  addEventListener(
    'mousedown',
    (event) => dialog && event.target === document.documentElement && event.preventDefault(),
  );
}
