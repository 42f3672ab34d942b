export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** Measured in the same run. With one, the goal is a ratio to it. */
  reference?: { name: string; value: number };
  goal?: { atMost: number } | { atLeast: number };
}

export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1]!;
}

export const median = (samples: number[]): number => percentile(samples, 0.5);

export function isMet({ value, reference, goal }: Figure): boolean {
  const judged = value / (reference?.value ?? 1);
  return !goal || ('atMost' in goal ? judged <= goal.atMost : judged >= goal.atLeast);
}

const rounded = new Intl.NumberFormat('en', {
  maximumSignificantDigits: 3,
  roundingPriority: 'morePrecision',
  maximumFractionDigits: 0,
});

export const tableHead = '| Figure | Doorsill | Reference | Ratio | Goal |\n|---|---|---|---|---|';

export function tableRow(figure: Figure): string {
  const { name, value, unit, reference, goal } = figure;
  const amount = (number: number) => `${rounded.format(number)} ${unit}`.trim();
  const bound = (number: number) => (reference ? rounded.format(number) : amount(number));
  const wanted = goal && ('atMost' in goal ? `≤ ${bound(goal.atMost)}` : `≥ ${bound(goal.atLeast)}`);
  const cells = [
    name,
    amount(value),
    reference ? `${amount(reference.value)}, ${reference.name}` : '',
    reference ? rounded.format(value / reference.value) : '',
    wanted ? `${wanted}: ${isMet(figure) ? 'met' : 'MISSED'}` : '',
  ];
  return `| ${cells.join(' | ')} |`;
}
