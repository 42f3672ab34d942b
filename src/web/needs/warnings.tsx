import { useQuery } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Need } from '../../client/index.js';
import { Mark } from '../parts/badge.js';
import { Rows, Section } from '../parts/section.js';
import { Ago } from '../parts/time.js';
import { openNeedsQuery } from './open-needs.js';

/** The needs that have no section of their own on Needs you. */
export function useWarnings(): Need[] {
  return useQuery(openNeedsQuery).data?.filter(({ kind }) => kind === 'long_wait' || kind === 'alert') ?? [];
}

export function Warnings({ needs }: { needs: Need[] }): ReactNode {
  return (
    <Section title="Long waits and alerts" hint="An admin can dismiss these under Operations, Health.">
      <Rows of={needs.map((need) => ({ ...need, id: need.key }))}>
        {({ title, detail, path, since }) => (
          <>
            <Mark look={['Warning', 'warn', TriangleAlert]} />
            <div className="row-body">
              <Link href={path} className="row-title">
                {title}
              </Link>
              <small>
                {detail} · <Ago at={since} />
              </small>
            </div>
          </>
        )}
      </Rows>
    </Section>
  );
}
