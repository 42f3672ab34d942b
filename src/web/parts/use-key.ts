import { useEffect, useEffectEvent } from 'react';

/** A shortcut. A plain key does nothing while a person types or a dialog is open. `mod+` is Ctrl or ⌘. */
export function useKey(shortcut: string, act: () => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const hasModifier = event.ctrlKey || event.metaKey;
    if (`${hasModifier ? 'mod+' : ''}${event.key}` !== shortcut || event.altKey) return;
    const isTyping = event.target instanceof Element && event.target.closest('input, textarea, select');
    if (document.querySelector('dialog[open]') || (isTyping && !hasModifier)) return;
    event.preventDefault();
    act();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
