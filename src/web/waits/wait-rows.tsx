import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Wait } from '../../client/index.js';
import { topicPath } from '../data/queries.js';
import { Mark } from '../parts/badge.js';
import { Rows } from '../parts/section.js';
import { Ago } from '../parts/time.js';
import { topicName } from '../parts/topic-name.js';
import { Sentence } from '../text/sentence.js';
import { WaitAction } from './wait-action.js';
import { waitLook, waitLooks } from './wait-looks.js';

export function WaitRows({ waits }: { waits: Wait[] }): ReactNode {
  return (
    <Rows of={waits} none="Nothing waits.">
      {(wait) => (
        <>
          <Mark look={waitLooks[wait.kind]} />
          <div className="row-body">
            <span className="row-title">
              {wait.topic ? (
                <Link href={topicPath(wait.topic)}>{topicName(wait.topic.name)}</Link>
              ) : (
                `All work of @${wait.agent}`
              )}
            </span>
            <p className="wait-reason">
              <Sentence text={wait.reason} />
            </p>
            <small>
              {waitLook(wait)[0]} · {wait.topic && `@${wait.agent} · `}began <Ago at={wait.since} />
            </small>
          </div>
          <div className="row-actions">
            <WaitAction waiting={wait} agent={wait.agent} topicId={wait.topic?.id} />
          </div>
        </>
      )}
    </Rows>
  );
}
