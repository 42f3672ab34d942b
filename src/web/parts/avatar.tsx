import { Bot } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import type { Channel } from '../../client/index.js';

interface Props {
  name: string;
  isAgent?: boolean;
  status?: Channel['agent']['status'];
  small?: boolean;
}

/** People are round and agents square. A name always has the same colour. */
export function Avatar({ name, isAgent, status, small }: Props): ReactNode {
  const letters = Array.from(name);
  const hue = letters.reduce((sum, letter) => (sum * 137 + (letter.codePointAt(0) ?? 0) * 53) % 359, 0);
  return (
    <span
      className="avatar"
      data-agent={isAgent}
      data-small={small}
      style={{ '--hue': hue } as CSSProperties}
      aria-hidden
    >
      {isAgent ? <Bot /> : letters[0]?.toUpperCase()}
      {status && <span className="presence" data-status={status} />}
    </span>
  );
}
