import { routes } from '../../src/api/routes/index.js';
import { adminProbes } from './admin-probes.js';
import { outsideApi, type Probes, routeOf } from './probe.js';
import { readProbes } from './read-probes.js';
import { toolProbes } from './tool-probes.js';
import { turnProbes } from './turn-probes.js';

/** The sweep is last, since it leaves timers behind. */
export const probes: Probes = { ...readProbes, ...turnProbes, ...toolProbes, ...adminProbes };

/** Each tool is a route too. */
export function routesWithNoProbe(): string[] {
  const probed = new Set(Object.keys(probes).map(routeOf));
  return [...routes.map(({ on }) => on), ...outsideApi].filter((route) => !probed.has(route));
}

/** The Age section of docs/performance.md says why each must. */
export const mustGrow = [
  'GET /subscriptions',
  'GET /unread',
  'GET /usage, of all time',
  'GET /topics/:id, the long topic',
  'GET /topics, searching for two rare letters',
  'GET /messages, a common word',
];

/** These add up the long topic's usage too, which is a small part of their time. */
export const totalLongTopic = ['GET /topics', 'PUT /topics/:id/budget'];
