import express from 'express';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { linearSettings, signInSettings } from '../../../src/demo/stand-in-settings.js';
import type { Finding } from '../../../src/operations/doctor/finding.js';
import { loadConfig } from '../../../src/platform/settings/config.js';
import { examineLinear } from '../../../src/providers/linear/doctor.js';
import { examineSignIn, loadDespiteSignIn } from '../../../src/providers/linear/sign-in-doctor.js';
import { startLinearStandIn } from '../../../src/stand-ins/linear/stand-in.js';
import { listenOnLoopback } from '../../../src/stand-ins/listen-on-loopback.js';

const linear = await startLinearStandIn();
afterAll(linear.close);
const withoutSignIn = { ...linearSettings(linear), DOORSILL_PUBLIC_URL: 'https://doorsill.example.com/endpoint' };
const withSignIn = { ...withoutSignIn, ...signInSettings(linear) };

const line = (one: Finding) => `${one.status}: ${one.detail}${one.status === 'ok' ? '' : ` ${one.fix}`}`;

async function lines(findings: AsyncGenerator<Finding>) {
  const byCheck: Record<string, string> = {};
  for await (const one of findings) byCheck[one.check] = line(one);
  return byCheck;
}

/** A Linear that gives answers which the stand-in cannot. */
async function answering(routes: express.Express) {
  const server = await listenOnLoopback(routes);
  onTestFinished(server.close);
  return loadConfig({ ...withSignIn, LINEAR_API_URL: server.url });
}

test('every team that the app reaches is named, past the first page, with how to grant a private one', async () => {
  const keys = Array.from({ length: 250 }, (_, index) => `T${100 + index}`);
  for (const teamKey of keys) linear.createIssue({ teamKey });
  const { 'Linear teams': teams } = await lines(examineLinear(loadConfig(withoutSignIn)));
  expect(teams).toContain(`ok: The app can reach 251 teams: ENG, ${keys.join(', ')}.\nA private team must be granted`);
});

test('an app that reaches no team fails, and is told to grant one', async () => {
  const data = { viewer: { id: 'app' }, teams: { nodes: [], pageInfo: { hasNextPage: false } } };
  const config = await answering(
    express()
      .post('/oauth/token', (_request, response) => void response.json({ access_token: 'token' }))
      .post('/graphql', (_request, response) => void response.json({ data })),
  );
  expect((await lines(examineLinear(config)))['Linear teams']).toMatch(/^failure: .*no team.*must be granted/);
});

test.each([
  ['not set up', withoutSignIn, /^ok: It is not set up.*setup --linear-sign-in/],
  ['set up', withSignIn, /^ok: It is set up.* https:\/\/doorsill.example.com\/endpoint\/sign-in\/linear\/callback$/],
])('sign-in that is %s passes, and says so', async (_state, settings, words) => {
  expect(await lines(examineSignIn(loadConfig(settings)))).toEqual({
    'Sign in with Linear': expect.stringMatching(words),
  });
});

test.each(['LINEAR_SIGN_IN_CLIENT_ID', 'LINEAR_SIGN_IN_CLIENT_SECRET'])('a wrong %s fails', async (name) => {
  expect(await lines(examineSignIn(loadConfig({ ...withSignIn, [name]: 'mistyped' })))).toEqual({
    'Sign in with Linear': expect.stringMatching(/^failure: Linear refused .*ID or secret. Run `doorsill setup/),
  });
});

test.each([
  [400, 'invalid_request', /^warning: .*could not be checked. Linear answered HTTP 400 \(invalid_request\)/],
  [503, undefined, /^warning: .*could not be checked. Linear answered HTTP 503\./],
])('the check of sign-in asks for no scope, and reports HTTP %i %s', async (status, error, words) => {
  const forms: object[] = [];
  const config = await answering(
    express().post('/oauth/token', express.urlencoded(), (request, response) => {
      forms.push(request.body);
      response.status(status).json({ error, error_description: request.body.client_secret });
    }),
  );
  const { 'Sign in with Linear': said } = await lines(examineSignIn(config));
  expect(said).toMatch(words);
  expect(said).not.toContain(linear.signInCredentials.clientSecret);
  expect(forms).toMatchObject([{ grant_type: 'authorization_code', client_id: linear.signInCredentials.clientId }]);
  expect(forms[0]).not.toHaveProperty('scope');
});

test.each([
  ['no secret', { LINEAR_SIGN_IN_CLIENT_SECRET: undefined }, 'LINEAR_SIGN_IN_CLIENT_SECRET is not set'],
  ['no ID', { LINEAR_SIGN_IN_CLIENT_ID: undefined }, 'LINEAR_SIGN_IN_CLIENT_ID is not set'],
  ["the agent's app", { LINEAR_SIGN_IN_CLIENT_ID: linear.credentials.clientId }, 'must be a second OAuth app'],
])('sign-in with %s names its fix, and leaves the rest to be checked', (_fault, change, cause) => {
  const { config, signInFault } = loadDespiteSignIn({ ...withSignIn, ...change });
  expect(line(signInFault!)).toMatch(new RegExp(`^failure: .*${cause}.*setup --linear-sign-in.*or unset`));
  expect(config.linear.enabled).toBe(true);
});

test('a fault in another setting is not blamed on sign-in', () => {
  expect(() => loadDespiteSignIn({ ...withSignIn, DOORSILL_PORT: 'http' })).toThrow(/^DOORSILL_PORT must be/);
});

test('an epic label that Linear does not have fails, and one that it has passes', async () => {
  const finding = async () =>
    (await lines(examineLinear(loadConfig({ ...withoutSignIn, LINEAR_EPIC_LABEL: 'epic' }))))['Epic label'];
  expect(await finding()).toMatch(/^failure: .*no label named "epic"/);
  linear.createLabel('Epic');
  expect(await finding()).toMatch(/^ok: .*"Epic" is run as an epic/);
});

test('an epic label is refused with sessions off', () => {
  const settings = { ...withoutSignIn, LINEAR_EPIC_LABEL: 'epic', LINEAR_TRIGGERS: 'comments' };
  expect(() => loadConfig(settings)).toThrow('LINEAR_EPIC_LABEL needs agent sessions');
});
