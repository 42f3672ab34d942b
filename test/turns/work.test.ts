import { expect, test } from 'vitest';
import { lacksOfRunners, workByRules } from '../../src/routing/rule.js';
import { decideRepos, inSuggestedOrder, readRepoAnswer } from '../../src/turns/work.js';

const [shop, api] = ['acme/shop', 'acme/api'];
const nothing = {
  chosen: null,
  used: null,
  served: [shop, api],
  limits: null,
  isGuest: false,
  isTakeover: false,
  hasPerson: true,
};

test.each([
  ['a runner with one uses it', { served: [shop] }, [shop]],
  ['with several, a person is asked', {}, 'ask'],
  ['with a pattern too', { served: ['acme/*'] }, 'ask'],
  ['unless limits leave one', { limits: ['github:acme/api'] }, [api]],
  ['or the topic has been worked on in one', { used: ['ACME/api'] }, ['ACME/api']],
  ['a runner that was given another moves on to it', { used: [shop], served: [api] }, [api]],
  ['one that takes over does not', { used: [shop], served: [api], isTakeover: true }, [shop]],
  ['nobody is asked in a topic that no person has written in', { hasPerson: false }, []],
  ['a choice wins, served or not', { chosen: ['other/x'], used: [shop] }, ['other/x']],
  ['so does a choice of none', { chosen: [], served: [shop] }, []],
  ['a guest gets those that it serves', { chosen: ['other/x', api], isGuest: true }, [api]],
  ['and nobody is asked for a guest', { isGuest: true }, []],
  ['nor for a loop that does not say what it serves', { served: null }, []],
])('%s', (_what, facts, expected) => {
  const decision = decideRepos({ ...nothing, ...facts });
  expect(decision.repos ?? decision).toEqual(expected);
});

test('a chosen repository past the limits is barred', () => {
  expect(decideRepos({ ...nothing, chosen: [shop, api], limits: ['github:acme/api'] })).toEqual({
    repos: [api],
    barred: [shop],
  });
});

test.each([
  ['ACME/Shop', [shop]],
  ['`shop`.', [shop]],
  ['shop, and acme/api', [shop, api]],
  ['acme/unlisted', ['acme/unlisted']],
  ['No repository', []],
  ['api', undefined],
  ['not shop', undefined],
  ['evil/shop', undefined],
  ['acme/..', undefined],
  ['...', undefined],
])('the answer %j chooses %j', (answer, repos) => {
  expect(readRepoAnswer(answer, [shop, api, 'other/api'], (repo) => /^(acme|other)\//.test(repo))).toEqual(repos);
});

test('a suggestion only orders the options', () => {
  expect(inSuggestedOrder([shop, api], ['evil/x', 'Acme/API'])).toEqual([api, shop]);
});

const rules = [
  { kind: 'team', name: 'ENG', linearIds: ['t'], to: 'ada', repos: [shop], profile: 'quick' },
  { kind: 'label', name: 'Deep', linearIds: ['l'], profile: 'deep' },
];

test('repositories and profile each come from the first rule that sets them', () => {
  expect(workByRules(rules, { label: ['l'], project: [], team: ['t'] })).toEqual({
    repos: { value: [shop], reason: 'The rule for the team "ENG" names acme/shop.' },
    profile: { value: 'deep', reason: 'The rule for the label "Deep" names the profile deep.' },
  });
});

test("a rule is held against its Manager's runners, or against all if it names none", () => {
  const runners = [
    { agent: 'ada', repos: [api], profiles: ['quick'] },
    { agent: 'bob', repos: ['acme/*'], profiles: ['quick', 'deep'] },
  ];
  expect(lacksOfRunners(rules, runners)).toEqual([expect.stringMatching(/team "ENG".*no runner of @ada/)]);
});
