import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface Props {
  summary: ReactNode;
  className?: string;
  /** How it is until a person says otherwise. */
  open?: boolean;
  children: ReactNode;
}

/** What is folded away is not rendered, so a long log costs little. */
export function Fold({ summary, className = '', open = false, children }: Props): ReactNode {
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? open;
  return (
    <div className={`fold ${className}`}>
      <button type="button" aria-expanded={isOpen} onClick={() => choose(!isOpen)}>
        {summary}
        <ChevronRight className="chevron" />
      </button>
      {isOpen && <div className="folded">{children}</div>}
    </div>
  );
}
