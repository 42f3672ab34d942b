import { Unavailable } from '../platform/failures.js';
import type { Provider } from './provider.js';

/** The provider did not serve a request, and named no time to come back. What waits is woken when it serves again. */
export class Outage extends Unavailable {
  constructor(
    readonly provider: Provider,
    message: string,
  ) {
    super(message);
  }
}
