/** The server's answer to a request that it did not carry out. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
    /** How long the server said to wait, as it does with a 429. */
    readonly retryAfterSeconds?: number,
  ) {
    super(detail);
  }
}

/** Asking again would get the same answer. */
export const isRefusal = (error: unknown): error is ApiError =>
  error instanceof ApiError && error.status < 500 && ![408, 429].includes(error.status);

/** A failure that came with no word from Doorsill, as a proxy's does. */
export class GatewayError extends ApiError {}

/** Resolves with a success, and rejects with the reason for any other answer from the server at `url`. */
export async function successOf(response: Response, url: string): Promise<Response> {
  if (response.ok) return response;
  const { detail } = ((await response.json().catch(() => null)) ?? {}) as { detail?: string };
  throw detail === undefined
    ? new GatewayError(response.status, `${url} answered HTTP ${response.status}.`)
    : new ApiError(response.status, detail, Number(response.headers.get('retry-after')) || undefined);
}

export interface CallOptions {
  /** A blob is sent as it is, and anything else as JSON. */
  body?: object;
  query?: Record<string, string | number | undefined>;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** Calls one route under `/api/v1`, and resolves only with a success. */
export type SendRequest = (method: string, path: string[], options?: CallOptions) => Promise<Response>;

/** The same, with the answer read as JSON. An answer of 204 resolves with nothing. */
export type CallApi = <Answer>(method: string, path: string[], options?: CallOptions) => Promise<Answer>;

/** With no token, a browser's sign-in serves. */
export function requestSender(url: string, token?: string, readTimeoutMs?: number): SendRequest {
  return async (method, path, { body, query = {}, headers, signal } = {}) => {
    const search = new URLSearchParams(
      Object.entries(query).flatMap(([name, value]): [string, string][] =>
        value === undefined ? [] : [[name, String(value)]],
      ),
    );
    const response = await fetch(
      `${url}/api/v1/${path.map(encodeURIComponent).join('/')}${search.size > 0 ? '?' : ''}${search.toString()}`,
      {
        method,
        headers: {
          ...(token !== undefined && { Authorization: `Bearer ${token}` }),
          'Content-Type': 'application/json',
          ...headers,
        },
        body: body instanceof Blob ? body : body && JSON.stringify(body),
        signal: signal ?? (method === 'GET' && readTimeoutMs ? AbortSignal.timeout(readTimeoutMs) : undefined),
      },
    );
    return successOf(response, url);
  };
}

export function apiCaller(send: SendRequest): CallApi {
  return async <Answer>(method: string, path: string[], options?: CallOptions) => {
    const response = await send(method, path, options);
    return (response.status === 204 ? undefined : await response.json()) as Answer;
  };
}
