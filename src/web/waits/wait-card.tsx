import './waits.css';
import type { ReactNode } from 'react';
import { Sentence } from '../text/sentence.js';
import { WaitAction, type WaitProps } from './wait-action.js';
import { waitLook } from './wait-looks.js';

export function WaitCard(props: WaitProps): ReactNode {
  const { waiting, agent } = props;
  const [label, tone, Icon] = waitLook(waiting);
  return (
    <section className="card wait" aria-label="Wait">
      <Icon className={tone} />
      <div className="row-body" role="status">
        <p>
          <strong>{label}</strong>
          {waiting.scope === 'agent' && <span className="muted"> · all work of @{agent}</span>}
        </p>
        <p className="muted wait-gist" title={waiting.reason}>
          <Sentence text={waiting.reason} />
        </p>
      </div>
      <div className="row-actions">
        <WaitAction {...props} />
      </div>
    </section>
  );
}
