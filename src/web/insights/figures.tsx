// Figures as tiles and as tables. Each is a link to its topics.
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { figureWords } from '../../platform/shared/insight-words.js';
import { figureNames, type Figures, figures, type InsightsQuery } from '../../platform/shared/insights.js';
import { Section } from '../parts/section.js';
import { useView } from './view.js';

export function Tiles({ total }: { total: Figures }): ReactNode {
  const { linkTo } = useView();
  return (
    <ul className="tiles" aria-label="In all">
      {figureNames.map((name) => (
        <li key={name}>
          <Link className="card" href={linkTo(name)} title={figures[name].counted}>
            <small>{figures[name].label}</small>{' '}
            <strong className={total[name] === null ? 'muted' : ''}>{figureWords(total, name)}</strong>
          </Link>
        </li>
      ))}
    </ul>
  );
}

interface Props {
  by: string;
  hint?: string;
  rows: { name: string; scope: InsightsQuery; row: Figures }[];
}

export function Breakdown({ by, hint, rows }: Props): ReactNode {
  const { linkTo } = useView();
  return (
    <Section title={`By ${by.toLowerCase()}`} hint={hint}>
      <div className="rows breakdown">
        <table>
          <thead>
            <tr>
              <th scope="col">{by}</th>
              {figureNames.map((name) => (
                <th key={name} scope="col" title={figures[name].counted}>
                  {figures[name].label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ name, scope, row }) => (
              <tr key={name}>
                <th scope="row" title={name}>
                  {name}
                </th>
                {figureNames.map((figure) => (
                  <td key={figure}>
                    <Link href={linkTo(figure, scope)} className={row[figure] ? '' : 'muted'}>
                      {figureWords(row, figure)}
                    </Link>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}

export function Definitions(): ReactNode {
  return (
    <Section title="How these are counted" hint="Pruning changes none of them.">
      <dl className="definitions">
        {Object.values(figures).map(({ label, counted }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd className="muted">{counted}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
