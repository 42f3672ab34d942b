import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Work } from '../../client/index.js';
import { api } from '../data/client.js';
import { Badge } from '../parts/badge.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { Ago } from '../parts/time.js';
import { polled } from './tabs.js';
import { deliveryPath, outcomeLooks, providerName } from './work.js';

type Filter = NonNullable<Parameters<typeof api.listDeliveries>[0]>;

export function Deliveries(): ReactNode {
  const [filter, setFilter] = useState<Filter>({});
  const [pages, setPages] = useState<string[]>([]);
  const asked = { ...filter, page: pages.at(-1) };
  const found = useQuery({
    queryKey: ['operations', 'deliveries', asked],
    queryFn: () => api.listDeliveries(asked),
    placeholderData: keepPreviousData,
    ...polled,
  });

  function apply(form: HTMLFormElement | null): void {
    const given = [...new FormData(form ?? undefined)].filter(([, value]) => (value as string).trim() !== '');
    setFilter(Object.fromEntries(given));
    setPages([]);
  }

  const none =
    Object.keys(filter).length > 0
      ? 'No delivery matches.'
      : 'No webhook has come yet. Delegate an issue in Linear, or run “doorsill doctor”.';
  return (
    <Section title="Deliveries" hint="Each webhook that Doorsill accepted, and what came of it.">
      <form
        className="filters"
        onSubmit={(event) => {
          event.preventDefault();
          apply(event.currentTarget);
        }}
      >
        <input
          name="about"
          type="search"
          aria-label="Issue or pull request"
          placeholder="ENG-123, owner/name#7 or a URL, then Enter"
        />
        <select name="provider" aria-label="Provider" onChange={({ target }) => apply(target.form)}>
          <option value="">Both providers</option>
          <option value="linear">Linear</option>
          <option value="github">GitHub</option>
        </select>
        <select name="outcome" aria-label="Outcome" onChange={({ target }) => apply(target.form)}>
          <option value="">Any outcome</option>
          {Object.entries(outcomeLooks).map(([outcome, [label]]) => (
            <option key={outcome} value={outcome}>
              {label}
            </option>
          ))}
        </select>
      </form>
      <Loaded query={found}>
        {({ deliveries, nextPage }) => (
          <>
            <Rows of={deliveries} none={nextPage ? 'None among these. There may be older ones.' : none}>
              {(delivery) => <DeliveryRow {...delivery} />}
            </Rows>
            <div className="more">
              {pages.length > 0 && (
                <button className="button" onClick={() => setPages(pages.slice(0, -1))}>
                  Newer
                </button>
              )}
              {nextPage && (
                <button className="button" onClick={() => found.isPlaceholderData || setPages([...pages, nextPage])}>
                  Older
                </button>
              )}
            </div>
          </>
        )}
      </Loaded>
    </Section>
  );
}

function DeliveryRow(work: Work): ReactNode {
  return (
    <Link href={deliveryPath(work.id)} className="row-link">
      <span className="row-title grow">{work.summary}</span>
      <span className="row-facts">
        {work.recovered && <span className="tag">recovered</span>}
        <Badge look={outcomeLooks[work.outcome]} />
        <small className="provider">{providerName(work)}</small>
        <Ago at={work.startedAt} />
      </span>
    </Link>
  );
}
