import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'merged' | 'muted';

/** How a state is shown. Colour never says it alone. */
export type Look = [label: string, tone: Tone, icon: LucideIcon];

export function Badge({ look: [label, tone, Icon] }: { look: Look }): ReactNode {
  return (
    <span className={`badge ${tone}`}>
      <Icon />
      {label}
    </span>
  );
}

/** The icon alone, with its label for screen readers and as a tooltip. */
export function Mark({ look: [label, tone, Icon] }: { look: Look }): ReactNode {
  return (
    <span className={`mark ${tone}`} role="img" aria-label={label} title={label}>
      <Icon />
    </span>
  );
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
