import { CircleAlert, CircleCheck } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Sentence } from '../text/sentence.js';

interface Toast {
  text: string;
  tone: 'good' | 'bad';
}

let show: ((toast: Toast) => void) | undefined;

export function toast(text: string, tone: Toast['tone'] = 'good'): void {
  show?.({ text, tone });
}

export function Toasts(): ReactNode {
  const [shown, setShown] = useState<Toast>();
  useEffect(() => {
    show = setShown;
    const timer = shown && setTimeout(() => setShown(undefined), shown.tone === 'bad' ? 10_000 : 4000);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div className="toasts" role="status">
      {shown && (
        <p className="toast">
          {shown.tone === 'bad' ? <CircleAlert className="bad" /> : <CircleCheck className="good" />}
          <span>
            <Sentence text={shown.text} />
          </span>
        </p>
      )}
    </div>
  );
}
