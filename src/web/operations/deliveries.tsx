import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useRef } from 'react';
import { Link, useSearchParams } from 'wouter';
import type { Work } from '../../client/index.js';
import { api } from '../data/client.js';
import { Badge } from '../parts/badge.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { Ago } from '../parts/time.js';
import { useSearchText } from '../parts/use-search-text.js';
import { polled } from './tabs.js';
import { deliveryPath, outcomeLooks, providerName } from './work.js';

type Filter = NonNullable<Parameters<typeof api.listDeliveries>[0]>;

export function Deliveries(): ReactNode {
  // The address holds the search and the page, so that Back returns to them.
  const [address, setAddress] = useSearchParams();
  const [about, setAbout] = useSearchText('about');
  const given = [...address].filter(([name]) => ['about', 'provider', 'outcome'].includes(name));
  const filter: Filter = Object.fromEntries(given);
  const pages = address.getAll('page');
  const filters = useRef<HTMLFormElement>(null);
  const asked = { ...filter, page: pages.at(-1) };
  const found = useQuery({
    queryKey: ['operations', 'deliveries', asked],
    queryFn: () => api.listDeliveries(asked),
    placeholderData: keepPreviousData,
    ...polled,
  });

  /** The buttons are under the list, and the other page is read from its top. */
  function setPages(tokens: string[]): void {
    setAddress([...given, ...tokens.map((token) => ['page', token])]);
    filters.current?.scrollIntoView({ block: 'end' });
  }

  function apply(form: HTMLFormElement | null): void {
    const fields = [...new FormData(form ?? undefined)] as [string, string][];
    setAddress(
      fields.filter(([, value]) => value.trim() !== ''),
      { replace: true },
    );
  }

  const none =
    Object.keys(filter).length > 0
      ? 'No delivery matches.'
      : 'No webhook has come yet. Delegate an issue in Linear, or run “doorsill doctor”.';
  return (
    <Section title="Deliveries" hint="Each webhook that Doorsill accepted, and what came of it.">
      <form
        ref={filters}
        className="filters"
        onSubmit={(event) => {
          event.preventDefault();
          apply(event.currentTarget);
        }}
      >
        <input
          name="about"
          type="search"
          value={about}
          onChange={({ target }) => setAbout(target.value)}
          aria-label="Issue or pull request"
          placeholder="ENG-123, owner/name#7 or a URL, then Enter"
        />
        <select
          name="provider"
          aria-label="Provider"
          value={filter.provider ?? ''}
          onChange={({ target }) => apply(target.form)}
        >
          <option value="">Both providers</option>
          <option value="linear">Linear</option>
          <option value="github">GitHub</option>
        </select>
        <select
          name="outcome"
          aria-label="Outcome"
          value={filter.outcome ?? ''}
          onChange={({ target }) => apply(target.form)}
        >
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
