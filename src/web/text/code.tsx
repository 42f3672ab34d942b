import { lazy, type ReactNode, Suspense } from 'react';
import { Boundary } from '../parts/boundary.js';

const Highlighted = lazy(() => import('./highlighted.js'));

/** It shows as plain text at once. The grammars are fetched when a page first has use for them. */
export function Code({ text, language }: { text: string; language?: string }): ReactNode {
  return (
    <pre className="code" tabIndex={0}>
      <code>
        {language ? (
          <Boundary fallback={text}>
            <Suspense fallback={text}>
              <Highlighted text={text} language={language} />
            </Suspense>
          </Boundary>
        ) : (
          text
        )}
      </code>
    </pre>
  );
}
