import { useState } from 'react';
import { readStored, store } from '../data/stored.js';
import { useKey } from '../parts/use-key.js';

const hasRoom = (): boolean => matchMedia('(width >= 1100px)').matches;

/** Whether the side panel shows. Where it would cover the conversation it begins closed, and no choice is remembered. */
export function usePanel(): [isOpen: boolean, toggle: () => void] {
  const [isOpen, setOpen] = useState(() => hasRoom() && readStored('panel', true));
  function toggle(): void {
    if (hasRoom()) store('panel', !isOpen);
    setOpen(!isOpen);
  }
  useKey('i', toggle);
  return [isOpen, toggle];
}
