import { type ReactNode, useEffect, useState } from 'react';

const format = (options: Intl.DateTimeFormatOptions): ((at: string) => string) => {
  const formatter = new Intl.DateTimeFormat(undefined, options);
  return (at) => formatter.format(new Date(at));
};
const inFull = format({ dateStyle: 'medium', timeStyle: 'medium' });
const date = format({ dateStyle: 'medium' });
const dayAndClock = format({ month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
const clock = format({ timeStyle: 'short' });

const units = { d: 86_400_000, h: 3_600_000, min: 60_000, s: 1000 };

/** In its largest whole unit. */
export function duration(ms: number): string {
  const [unit, size] = Object.entries(units).find(([, length]) => ms >= length) ?? ['ms', 1];
  return `${Math.floor(Math.max(ms, 0) / size)} ${unit}`;
}

export const msBetween = (from: string, to: string): number => Date.parse(to) - Date.parse(from);

export function dayOf(at: string): string {
  const day = new Date(at).toDateString();
  if (day === new Date().toDateString()) return 'Today';
  return day === new Date(Date.now() - units.d).toDateString() ? 'Yesterday' : date(at);
}

/** A time by the reader's clock, with its day unless that is today. */
export const moment = (at: string): string => (dayOf(at) === 'Today' ? clock(at) : dayAndClock(at));

function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

function Stamp({ at, children }: { at: string; children: ReactNode }): ReactNode {
  return (
    <time dateTime={at} title={inFull(at)}>
      {children}
    </time>
  );
}

export const Clock = ({ at }: { at: string }): ReactNode => <Stamp at={at}>{clock(at)}</Stamp>;

export const Moment = ({ at }: { at: string }): ReactNode => <Stamp at={at}>{moment(at)}</Stamp>;

export const Day = ({ at }: { at: string }): ReactNode => <Stamp at={at}>{date(at)}</Stamp>;

export function Ago({ at }: { at: string }): ReactNode {
  const ms = useNow(30_000) - Date.parse(at);
  return <Stamp at={at}>{ms < units.min ? 'just now' : ms < 30 * units.d ? `${duration(ms)} ago` : date(at)}</Stamp>;
}

export function Elapsed({ since }: { since: string }): ReactNode {
  return <Stamp at={since}>{duration(Math.max(useNow(1000) - Date.parse(since), 1000))}</Stamp>;
}
