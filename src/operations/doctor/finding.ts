import pTimeout from 'p-timeout';
import { messageOf } from '../../platform/failures.js';

/** A warning is worth a look, and can be right as it is. */
export type Verdict = { status: 'ok'; detail: string } | { status: 'warning' | 'failure'; detail: string; fix: string };
export type Finding = { check: string } & Verdict;

export const ok = (detail: string): Verdict => ({ status: 'ok', detail });
export const warning = (detail: string, fix: string): Verdict => ({ status: 'warning', detail, fix });
export const failure = (detail: string, fix: string): Verdict => ({ status: 'failure', detail, fix });

/** Runs one check. If it throws or hangs, that is its failure, and `fix` the advice. */
export async function examine(check: string, fix: string, look: () => Promise<Verdict>): Promise<Finding> {
  const verdict = await pTimeout(look(), { milliseconds: 15_000, message: 'No answer in 15 seconds.' }).catch(
    (error: unknown) => failure(causeOf(error), fix),
  );
  return { check, ...verdict };
}

/** `fetch` and Temporal's client keep the reason one level down. */
function causeOf(error: unknown): string {
  return error instanceof Error && error.cause ? `${error.message}: ${messageOf(error.cause)}` : messageOf(error);
}

export function span(seconds: number): string {
  const units = [
    ['day', 86_400],
    ['hour', 3600],
    ['minute', 60],
  ] as const;
  const [unit, size] = units.find(([, size]) => seconds >= 2 * size) ?? ['second', 1];
  return new Intl.NumberFormat('en', { style: 'unit', unit, unitDisplay: 'long' }).format(Math.round(seconds / size));
}
