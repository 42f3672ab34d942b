import { queryOptions } from '@tanstack/react-query';
import { api } from '../data/client.js';
import { polled } from './tabs.js';

export const rulesQuery = queryOptions({
  queryKey: ['operations', 'routes'],
  queryFn: () => api.listRoutes(),
  ...polled,
});
