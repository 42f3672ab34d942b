/**
 * Names what to read again, and carries no content. A `topic` has that topic's ID, a `log` its turn's, and `read` that
 * of the user who has read something.
 */
export type Change = `topic/${string}` | `log/${string}` | `read/${string}` | 'accounts' | 'alerts' | 'presence';
