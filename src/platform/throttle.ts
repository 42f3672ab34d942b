/** What it returns says yes at most once in `quietMs` for each key. */
export function throttle(quietMs: number): (key: string) => boolean {
  const allowedAt = new Map<string, number>();
  return (key) => {
    if (performance.now() - (allowedAt.get(key) ?? -Infinity) < quietMs) return false;
    allowedAt.set(key, performance.now());
    return true;
  };
}
