import { structuredPatch } from 'diff';
import { type ReactNode, useMemo } from 'react';

export function Diff({ path, oldText = '', newText }: { path: string; oldText?: string; newText: string }): ReactNode {
  const lines = useMemo(() => changedLines(oldText, newText), [oldText, newText]);
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return (
    <figure className="diff">
      <figcaption className="line">
        <span className="grow" title={path}>
          {path.split('/').slice(-2).join('/')}
        </span>
        <span className="good">+{count('+')}</span>
        <span className="bad">−{count('-')}</span>
      </figcaption>
      <pre tabIndex={0}>
        <code>
          {lines.map((line, index) => (
            <span key={index} data-sign={line[0]}>
              {line}
            </span>
          ))}
        </code>
      </pre>
    </figure>
  );
}

function changedLines(before: string, after: string): string[] {
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: 1000 });
  const signed = (sign: string, text: string): string[] => (text ? text.split('\n').map((line) => sign + line) : []);
  // Texts too far apart to compare quickly show as one replacing the other.
  if (!patch) return [...signed('-', before), ...signed('+', after)];
  return patch.hunks
    .flatMap(({ lines }, index) => (index === 0 ? lines : ['⋯', ...lines]))
    .filter((line) => !line.startsWith('\\'));
}
