import { resolve } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { OperatorError } from '../../src/platform/operator-error.js';
import { type Environment, loadClientConfig, loadConfig } from '../../src/platform/settings/config.js';

const secret = 'hunter2';
const linearApp = {
  DOORSILL_PUBLIC_URL: 'https://doorsill.example.com',
  LINEAR_OAUTH_CLIENT_ID: 'client',
  LINEAR_OAUTH_CLIENT_SECRET: secret,
  LINEAR_WEBHOOK_SIGNING_SECRET: secret,
};

function faultIn(environment: Environment, load: (given: Environment) => unknown = loadConfig): string {
  try {
    load(environment);
  } catch (error) {
    if (error instanceof OperatorError) return error.message;
    throw error;
  }
  throw new Error('The settings were accepted.');
}

test('with no settings, or blank ones, Doorsill listens on loopback with Linear off', () => {
  for (const environment of [{}, { DOORSILL_HOST: '', DOORSILL_PORT: ' ', LINEAR_OAUTH_CLIENT_ID: '' }]) {
    expect(loadConfig(environment)).toMatchObject({
      host: '127.0.0.1',
      port: 7420,
      leaseSeconds: 60,
      databaseUrl: undefined,
      temporalAddress: undefined,
      linear: { enabled: false, apiUrl: 'https://api.linear.app' },
    });
  }
});

test('values are trimmed, URLs lose their last slash, and paths become absolute', () => {
  const given = {
    DOORSILL_PORT: '0\n',
    DOORSILL_PUBLIC_URL: ' https://example.com/endpoint/ ',
    DOORSILL_DATA_DIR: 'data',
  };
  expect(loadConfig(given)).toMatchObject({
    port: 0,
    publicUrl: 'https://example.com/endpoint',
    dataDir: resolve('data'),
  });
});

test("printing Linear's settings shows no secret", () => {
  const { linear } = loadConfig(linearApp);
  expect(linear.enabled).toBe(true);
  expect(inspect(linear, { depth: null }) + JSON.stringify(linear)).not.toContain(secret);
});

describe('a bad setting is refused with its name and the fix, and is never quoted', () => {
  test.each([
    ['DOORSILL_PORT', secret, /whole number from 0 to 65535/],
    ['DOORSILL_PORT', '65536', /whole number from 0 to 65535/],
    ['DOORSILL_LEASE_SECONDS', '0', /whole number from 1/],
    ['DOORSILL_LEASE_SECONDS', '1.5', /whole number from 1/],
    ['DOORSILL_LOG_LEVEL', secret, /debug, info, warn or error/],
    ['DOORSILL_PUBLIC_URL', secret, /http or https URL/],
    ['DOORSILL_PUBLIC_URL', 'localhost:7420', /http or https URL/],
    ['DOORSILL_PUBLIC_URL', `https://ada:${secret}@example.com`, /no query or password/],
    ['DOORSILL_PUBLIC_URL', `https://example.com/?key=${secret}`, /no query or password/],
    ['DOORSILL_PUBLIC_URL', undefined, /pass --public-url/],
    ['DOORSILL_ADMIN_TOKEN', `Bearer ${secret}`, /printable ASCII with no spaces/],
    ['DATABASE_URL', `mysql://ada:${secret}@example.com/db`, /such as postgres:/],
    ['TEMPORAL_ADDRESS', `https://${secret}.example.com:7233`, /host and port with no scheme/],
    ['LINEAR_API_URL', secret, /http or https URL/],
    ['LINEAR_API_URL', `https://ada:${secret}@example.com`, /no query or password/],
    ['LINEAR_API_URL', 'http://example.com', /must use https/],
    ['LINEAR_OAUTH_CLIENT_ID', undefined, /Copy it from the Linear app/],
    ['LINEAR_OAUTH_CLIENT_SECRET', undefined, /Copy it from the Linear app/],
    ['LINEAR_WEBHOOK_SIGNING_SECRET', undefined, /Copy it from the Linear app/],
    ['LINEAR_OAUTH_CLIENT_SECRET_FILE', secret, /Unset one of them/],
  ])('%s as %j', (name, value, fix) => {
    const fault = faultIn({ ...linearApp, [name]: value });
    expect(fault.split('\n')).toEqual([expect.stringContaining(name)]);
    expect(fault).toMatch(fix);
    expect(fault).not.toContain(secret);
  });

  test.each([
    ['DOORSILL_URL', `http://ada:${secret}@example.com`, /^DOORSILL_URL must be/],
    ['DOORSILL_TOKEN', `${secret}\u200b`, /^DOORSILL_TOKEN .* printable ASCII/],
  ])("the command line's %s", (name, value, message) => {
    const fault = faultIn({ [name]: value }, loadClientConfig);
    expect(fault).toMatch(message);
    expect(fault).not.toContain(secret);
  });

  test('several at once get a line each', () => {
    expect(faultIn({ DOORSILL_PORT: 'x', DATABASE_URL: 'x' })).toMatch(/^DOORSILL_PORT .*\nDATABASE_URL .*$/);
  });
});

test("the command line is not stopped by the server's settings", () => {
  expect(loadClientConfig({ DATABASE_URL: 'x', DOORSILL_PORT: '8000' }).listenUrl).toBe('http://127.0.0.1:8000');
});
