/** Names what to read again, and carries no content. A `topic` has that topic's ID, and a `log` its turn's. */
export type Change = `topic/${string}` | `log/${string}` | 'accounts' | 'alerts' | 'presence';
