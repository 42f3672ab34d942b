// Preloaded into Doorsill. Postgres then publishes how many rows a query read before Doorsill has its result, and not
// a second or so later.
import { callbackify } from 'node:util';
import pg from 'pg';

// oxlint-disable-next-line typescript/unbound-method
const { query } = pg.Client.prototype;

pg.Client.prototype.query = function (config, values, callback) {
  const done = [values, callback].find((one) => typeof one === 'function');
  const result = query
    .call(this, config, values === done ? undefined : values)
    .then((answer) => query.call(this, 'SELECT pg_stat_force_next_flush()').then(() => answer));
  return done ? callbackify(() => result)(done) : result;
};
