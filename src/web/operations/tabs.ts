export const operationsTabs = {
  '/operations': 'Health',
  '/operations/deliveries': 'Deliveries',
  '/operations/sweeps': 'Sweeps',
  '/operations/agents': 'Agents',
  '/operations/usage': 'Usage',
  '/operations/jobs': 'Jobs',
  '/operations/notices': 'Notices',
  '/operations/routing': 'Routing',
  '/operations/people': 'People',
};

/** For what lives in Temporal, or changes with the clock. Nothing announces those. */
export const polled = { staleTime: 0, refetchInterval: 5000 };
