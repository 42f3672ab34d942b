import { expect, test } from 'vitest';
import { ApiError, successOf, isRefusal } from '../../src/client/http.js';
import { describeError, fieldAtFault } from '../../src/web/data/errors.js';

test.each([
  [409, 'handle: docs is taken.', 'docs is taken.', 'handle'],
  [400, 'repos.0: Give owner/name.; profile: It is too long.', 'Give owner/name. It is too long.', 'repos'],
  [400, 'cron: It is wrong: no date matches.', 'It is wrong: no date matches.', 'cron'],
  [404, 'Linear says: no such team.', 'Linear says: no such team.', undefined],
  [503, 'github: it is down.', 'github: it is down.', undefined],
])('the answer %i %j is shown without the names of fields', (status, detail, words, field) => {
  const error = new ApiError(status, detail);
  expect([describeError(error), fieldAtFault(error)]).toEqual([words, field]);
});

test.each([
  [502, '<html>Bad Gateway</html>', /a proxy in front of it answered HTTP 502/],
  [502, 'null', /a proxy in front of it answered HTTP 502/],
  [200, '<html>Sign in to the VPN</html>', /Something other than Doorsill answered/],
])("a proxy's %i with the body %s is put in words", async (status, body, words) => {
  const reading = successOf(new Response(body, { status }), '').then((response) => response.json());
  expect(await reading.catch(describeError)).toMatch(words);
});

test.each([
  [400, true],
  [404, true],
  [408, false],
  [429, false],
  [503, false],
])('whether a %i is final: %s', (status, isFinal) => {
  expect(isRefusal(new ApiError(status, 'No.'))).toBe(isFinal);
});
