/** The server's answer to a request that it did not carry out. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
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
export function requestSender(url: string, token?: string): SendRequest {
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
        signal,
      },
    );
    if (response.ok) return response;
    const problem = (await response.json().catch(() => ({}))) as { detail?: string };
    throw new ApiError(response.status, problem.detail ?? `${url} answered HTTP ${response.status}.`);
  };
}

export function apiCaller(send: SendRequest): CallApi {
  return async <Answer>(method: string, path: string[], options?: CallOptions) => {
    const response = await send(method, path, options);
    return (response.status === 204 ? undefined : await response.json()) as Answer;
  };
}
