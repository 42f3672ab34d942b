import type { Json } from './records.js';

/** GitHub's answer to a request it will not serve. A person's action that GitHub would refuse throws it too. */
export class Refusal extends Error {
  readonly status: number;
  readonly body: Json;
  readonly headers: Record<string, string>;

  constructor(status: number, message: string, details: Json = {}, headers: Record<string, string> = {}) {
    super(`${message} ${JSON.stringify(details)}`);
    this.status = status;
    this.body = { message, ...details, documentation_url: 'https://docs.github.com/rest', status: String(status) };
    this.headers = headers;
  }
}

/** What a caller may not see is missing too: GitHub never says which. */
export function found<Found>(value: Found | undefined): Found {
  if (value === undefined) throw new Refusal(404, 'Not Found');
  return value;
}

export function validationFailed(...errors: Json[]): Refusal {
  return new Refusal(422, 'Validation Failed', { errors });
}

/** Reviews are refused with bare strings, where other resources have objects. */
export function unprocessable(reason: string): Refusal {
  return new Refusal(422, 'Unprocessable Entity', { errors: [reason] });
}

/** 307 keeps a write's method and body. */
export function moved(method: string, url: string): Refusal {
  return new Refusal(method === 'GET' ? 301 : 307, 'Moved Permanently', { url }, { Location: url });
}
