// The status and body with which each provider's API refuses a request.
import type { Dialect } from './step.js';

const anthropic = (type: string, message: string) => ({ type: 'error', error: { type, message } });
export const anthropicFaults: Dialect['faults'] = {
  'no credit': [400, anthropic('invalid_request_error', 'Your credit balance is too low to access the Anthropic API.')],
  'rate limit': [429, anthropic('rate_limit_error', 'Too many requests.')],
  outage: [503, anthropic('api_error', 'The service is unavailable.')],
  'bad request': [400, anthropic('invalid_request_error', 'The request is malformed.')],
};

const openAi = (type: string, code: string | null, message: string) => ({ error: { type, code, message } });
export const openAiFaults: Dialect['faults'] = {
  'no credit': [429, openAi('insufficient_quota', 'insufficient_quota', 'You exceeded your current quota.')],
  'rate limit': [429, openAi('requests', 'rate_limit_exceeded', 'Too many requests.')],
  outage: [503, openAi('server_error', null, 'The service is unavailable.')],
  'bad request': [400, openAi('invalid_request_error', null, 'The request is malformed.')],
};

const gemini = (code: number, status: string, message: string): [number, object] => [
  code,
  { error: { code, status, message } },
];
export const geminiFaults: Dialect['faults'] = {
  'no credit': gemini(429, 'RESOURCE_EXHAUSTED', 'Your prepayment credits are depleted.'),
  'rate limit': gemini(429, 'RESOURCE_EXHAUSTED', 'Too many requests.'),
  outage: gemini(503, 'UNAVAILABLE', 'The service is unavailable.'),
  'bad request': gemini(400, 'INVALID_ARGUMENT', 'The request is malformed.'),
};
