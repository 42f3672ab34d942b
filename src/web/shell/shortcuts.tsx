import type { ReactNode } from 'react';
import { Dialog } from '../parts/dialog.js';

const shortcuts = {
  'Search, or go anywhere': ['/'],
  'The same, even while typing': [navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl', 'K'],
  'See what needs you': ['H'],
  'Next topic': ['J'],
  'Previous topic': ['K'],
  'Start a topic': ['C'],
  Reply: ['R'],
  'Send a message': ['Enter'],
  'New line': ['Shift', 'Enter'],
  'Show or hide the side panel': ['I'],
  'Leave the composer, or close a dialog': ['Esc'],
};

export function Shortcuts({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="shortcuts">
        {Object.entries(shortcuts).map(([what, keys]) => (
          <div key={what}>
            <dt>{what}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
