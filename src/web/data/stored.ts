// A browser may refuse storage, or have no room. The app then only forgets more.
import { root } from './client.js';

const prefix = `doorsill${root}:`;

export function readStored<Value>(key: string, fallback: Value): Value {
  try {
    return (JSON.parse(localStorage.getItem(prefix + key) ?? 'null') as Value | null) ?? fallback;
  } catch {
    return fallback;
  }
}

export function store(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(prefix + key);
    else localStorage.setItem(prefix + key, JSON.stringify(value));
  } catch {
    // See above.
  }
}
