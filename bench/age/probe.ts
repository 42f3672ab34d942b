import type { Scene } from './scene.js';

/** One request. `params` fill the route's path in order. */
export interface Probe {
  /** An admin who is a user, if left out. */
  as?: { token: string };
  params?: string[];
  query?: Record<string, string | number>;
  body?: object | string;
  topicId?: string;
  /** If it is not a success. */
  status?: number;
}

/** By route, and after a comma, what sets this use of it apart. Each makes what its request needs, which is not measured. */
export type Probes = Record<string, (scene: Scene) => Probe | Promise<Probe>>;

export const routeOf = (name: string): string => name.split(',')[0]!;

/** Resolves when the whole answer has come, or a stream has opened. */
export async function send({ deployment, person }: Scene, name: string, probe: Probe): Promise<void> {
  const { as = person, params = [], query = {}, body, topicId, status } = probe;
  const [method, pattern = ''] = routeOf(name).split(' ');
  const values = params.values();
  const path = pattern.replace(/:\w+/g, () => encodeURIComponent(values.next().value ?? ''));
  const search = new URLSearchParams(
    Object.entries(query).map(([key, value]): [string, string] => [key, String(value)]),
  );
  const root = outsideApi.includes(routeOf(name)) ? '' : '/api/v1';
  const response = await fetch(`${deployment.url}${root}${path}?${search.toString()}`, {
    method,
    headers: { Authorization: `Bearer ${as.token}`, ...(topicId && { 'Doorsill-Topic': topicId }) },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  });
  const isStream = response.headers.get('Content-Type')?.startsWith('text/event-stream');
  if (isStream) return response.body?.cancel();
  const text = await response.text();
  if (status ? response.status !== status : !response.ok)
    throw new Error(`${name} was answered ${response.status}: ${text}`);
}

export const outsideApi = ['GET /healthz', 'GET /readyz', 'GET /metrics'];
