import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { figureWords, waitingWords } from '../../platform/shared/insight-words.js';
import { type FigureName, figures, type InsightsQuery } from '../../platform/shared/insights.js';
import { api } from '../data/client.js';
import { counted } from '../parts/badge.js';
import { Dialog } from '../parts/dialog.js';
import { Loaded } from '../parts/loaded.js';
import { Rows } from '../parts/section.js';
import { topicName } from '../parts/topic-name.js';
import { repoWords } from './filters.js';
import { useInsights } from './queries.js';
import { periodWords, useView } from './view.js';

/** One figure, how it is counted, and the topics behind it. */
export function TopicsDialog({ figure, query }: { figure: FigureName; query: InsightsQuery }): ReactNode {
  const { close } = useView();
  const whole = useInsights(query).data;
  const found = useInfiniteQuery({
    queryKey: ['insights', query, figure],
    queryFn: ({ pageParam }) => api.listInsightTopics({ ...query, figure, offset: pageParam }),
    initialPageParam: 0,
    getNextPageParam: ({ topics, count }, _pages, offset) =>
      offset + topics.length < count ? offset + topics.length : undefined,
    gcTime: 0,
  });
  const scope = [whole && periodWords(whole), query.agent && `@${query.agent}`, query.repo && repoWords(query.repo)];

  return (
    <Dialog title={figures[figure].label} onClose={close}>
      <div className="insight-topics">
        <p>
          <strong>{whole && figureWords(whole.total, figure)}</strong>{' '}
          <span className="muted">{scope.filter(Boolean).join(' · ')}</span>
        </p>
        <p>{figures[figure].counted}</p>
        {whole && figure === 'secondsWaitingForPeople' && <p>{waitingWords(whole.total)}</p>}
        <Loaded query={found}>
          {({ pages }) => (
            <>
              <Rows of={pages.flatMap(({ topics }) => topics)} none="No topic counts towards this.">
                {(topic) => (
                  <>
                    <div className="row-body">
                      <Link className="row-title" href={`/topics/${topic.id}`}>
                        {topicName(topic.name)} <span className="subtitle">{topic.title}</span>
                      </Link>
                      <small>{topic.agents.map((agent) => `@${agent}`).join(', ')}</small>
                    </div>
                    <span>{figureWords(topic, figure)}</span>
                  </>
                )}
              </Rows>
              {found.hasNextPage && (
                <button className="button" disabled={found.isFetching} onClick={() => void found.fetchNextPage()}>
                  Show more of the {counted(pages[0]?.count ?? 0, 'topic')}
                </button>
              )}
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
