import { expect, onTestFinished, test } from 'vitest';
import { githubSettings } from '../../../src/demo/stand-in-settings.js';
import { loadConfig } from '../../../src/platform/settings/config.js';
import { examineGitHub } from '../../../src/providers/github/doctor.js';
import { startGitHubStandIn } from '../../../src/stand-ins/github/stand-in.js';

/** Both Apps, installed on the accounts `one` and `two`. */
async function setUp(settings = {}) {
  const github = await startGitHubStandIn();
  onTestFinished(github.close);
  github.webhookUrl = 'https://doorsill.example.com/webhooks/github';
  for (const owner of ['one', 'two']) github.createRepository({ owner });
  const config = loadConfig({
    ...githubSettings(github),
    DOORSILL_PUBLIC_URL: 'https://doorsill.example.com',
    GITHUB_REVIEW_APP_ID: github.credentials.reviewer.appId,
    GITHUB_REVIEW_APP_PRIVATE_KEY: github.credentials.reviewer.privateKey,
    ...settings,
  });
  async function faults() {
    const found = [];
    for await (const one of examineGitHub(config))
      if (one.status !== 'ok') found.push(`${one.check}: ${one.detail} ${one.fix}`.replaceAll(github.webUrl, ''));
    return found;
  }
  return { github, faults };
}

test('the owner of an App without Contents is led through adding it, and accepting it on each account', async () => {
  const { github, faults } = await setUp();
  github.setAppPermissions({ contents: undefined });
  expect(await faults()).toEqual([
    expect.stringMatching(
      '^GitHub App permissions: It lacks "Contents: read".* at /organizations/app-makers/settings/apps/doorsill/permissions',
    ),
    expect.stringMatching('^GitHub App installations: On one it lacks .* On two it lacks .* Once the App asks for it'),
  ]);
  github.setAppPermissions({ contents: 'read' }, { accepted: false });
  github.acceptPermissions('one/widgets');
  expect(await faults()).toEqual([
    'GitHub App installations: On two it lacks "Contents: read". Accept the request at /settings/installations/5003.',
  ]);
  github.acceptPermissions('two/widgets');
  expect(await faults()).toEqual([]);
});

test("an event that an installation lacks is named, and so is a permission of the review App's", async () => {
  const { github, faults } = await setUp();
  github.reportInstallation('one/widgets', { events: ['issues', 'issue_comment', 'pull_request'] });
  github.setAppPermissions({ pull_requests: 'read' }, { app: 'reviewer' });
  github.setAppPermissions({ pull_requests: 'write' }, { app: 'reviewer', accepted: false });
  expect(await faults()).toEqual([
    expect.stringMatching('^GitHub App installations: On one it lacks the event check_suite, '),
    expect.stringMatching('^Review App installations: On one it lacks "Pull requests: write". On two'),
  ]);
});

test('whoever has chosen the git gateway is led through granting it, and warned of Workflows', async () => {
  const { github, faults } = await setUp({ GITHUB_GATEWAY: 'on' });
  expect(await faults()).toEqual([expect.stringMatching('^Git gateway: The App lacks "Contents: write". Add that')]);
  github.setAppPermissions({ contents: 'write' }, { accepted: false });
  github.acceptPermissions('one/widgets');
  expect(await faults()).toEqual([expect.stringMatching('^Git gateway: On two .* Accept the request')]);
  github.acceptPermissions('two/widgets');
  expect(await faults()).toEqual([]);
  github.setAppPermissions({ workflows: 'write' });
  expect(await faults()).toEqual([expect.stringMatching('^Git gateway: The App may change workflows')]);
});
