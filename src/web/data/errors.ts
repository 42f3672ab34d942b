import { GatewayError, isRefusal } from '../../client/http.js';

/** The API begins each fault in a request with the name of its field, for programs. */
const fieldName = /(?:^|(?<=; ))([a-z]\w*)(?:\.\w+)*: /g;

/** The name of the first field at fault, if the server named one. */
export function fieldAtFault(error: Error): string | undefined {
  return isRefusal(error) ? [...error.message.matchAll(fieldName)][0]?.[1] : undefined;
}

/** In words for a person. */
export function describeError(error: Error): string {
  if (error instanceof TypeError) return 'Doorsill cannot be reached. Check your connection, and try again.';
  if (error.name === 'TimeoutError') return 'Doorsill did not answer in time.';
  if (error instanceof GatewayError)
    return `Doorsill cannot be reached: a proxy in front of it answered HTTP ${error.status}. Try again shortly.`;
  if (error instanceof SyntaxError)
    return 'Something other than Doorsill answered, such as the sign-in page of a proxy. Reload this page.';
  return fieldAtFault(error) ? error.message.replace(fieldName, '').replaceAll('.; ', '. ') : error.message;
}
