import { type LogEntry, logLimits } from './log-entry.js';

const logIsFull: LogEntry = {
  key: 'full',
  kind: 'output',
  text: 'The log is full. The rest of this turn is not recorded.',
};

/** Those of the entries that there is room for, each with its size, and a note if any is left out. */
export function fitInLog(
  entries: LogEntry[],
  stored: { bytes: number; bytesByKey: Record<string, number> },
): { entry: LogEntry; bytes: number }[] {
  const sized = (entry: LogEntry): { entry: LogEntry; bytes: number } => ({
    entry,
    bytes: Buffer.byteLength(JSON.stringify(entry)),
  });
  const latest = [...new Map(entries.map((entry) => [entry.key, entry])).values()];
  const known = new Map(Object.entries(stored.bytesByKey));
  let room = logLimits.bytes - stored.bytes;
  const kept = latest.map(sized).filter(({ entry, bytes }) => {
    const growth = bytes - (known.get(entry.key) ?? 0);
    if (growth > Math.max(room, 0)) return false;
    room -= growth;
    return true;
  });
  return kept.length === latest.length
    ? kept
    : [...kept.filter(({ entry }) => entry.key !== logIsFull.key), sized(logIsFull)];
}
