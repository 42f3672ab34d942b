import { Check, Copy } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Dialog } from '../parts/dialog.js';

export interface Secret {
  title: string;
  advice: ReactNode;
  value: string;
}

/** Shows a token or link for the only time. */
export function SecretDialog({ title, advice, value, onClose }: Secret & { onClose: () => void }): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const [isCopied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    field.current?.select();
    await navigator.clipboard.writeText(value);
    setCopied(true);
  }

  return (
    <Dialog title={title} staysOpen onClose={onClose}>
      <div className="form">
        <p className="muted">{advice} It is not shown again.</p>
        <div className="line">
          <input ref={field} className="secret" readOnly aria-label={title} value={value} />
          {/* Over plain http there is no clipboard, and the text is left selected. */}
          <button className="button primary" data-first onClick={() => void copy().catch(() => undefined)}>
            {isCopied ? <Check /> : <Copy />} {isCopied ? 'Copied' : 'Copy'}
          </button>
        </div>
      </div>
    </Dialog>
  );
}
