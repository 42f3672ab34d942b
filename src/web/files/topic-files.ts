import { useQuery } from '@tanstack/react-query';
import { createContext } from 'react';
import type { TopicFile } from '../../client/index.js';
import { linkedFileIds } from '../../platform/shared/files.js';
import { api } from '../data/client.js';

const none: TopicFile[] = [];

/** The files of the topic that is shown. Text can display no others. */
export const TopicFiles = createContext(none);

export function useTopicFiles(topicId: string): TopicFile[] {
  return (
    useQuery({ queryKey: ['topic', topicId, 'files'], queryFn: () => api.list('/topics/:id/files', { id: topicId }) })
      .data?.items ?? none
  );
}

/** The file that a link leads to, in Doorsill or at a provider. */
export function fileAt(files: TopicFile[], url = ''): TopicFile | undefined {
  const [id] = linkedFileIds(url);
  return files.find((file) => file.id === id || file.link === url.replace(/[?#].*/, ''));
}
