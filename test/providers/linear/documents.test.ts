import { readdirSync, readFileSync } from 'node:fs';
import { isInputObjectType, isInterfaceType, isObjectType, parse, validate } from 'graphql';
import { expect, test } from 'vitest';
import { packageFile } from '../../../src/platform/package-file.js';
import { mutations } from '../../../src/providers/linear/mutations.js';
import { declaredQueries } from '../../../src/providers/linear/queries.js';
import { schema } from '../../../src/stand-ins/linear/schema.js';
import { typeOfField, unknownToSdk } from '../../support/linear-sdk-types.js';

// Most documents are private to their modules, so they are collected as those load.
for (const file of readdirSync(packageFile('src/providers/linear')))
  await import(packageFile(`src/providers/linear/${file}`));

const documents = [...declaredQueries, ...Object.values(mutations)];
const nameOf = (text: string) => /\w+ (\w+)/.exec(text)![1]!;

test.each(documents.map((text) => [nameOf(text), text]))(
  'the document %s names only what the pinned SDK and the stand-in have',
  (_name, text) => {
    expect(unknownToSdk(text)).toEqual([]);
    expect(validate(schema, parse(text))).toEqual([]);
  },
);

test('no document in the source escapes that check', () => {
  const written = readdirSync(packageFile('src/providers/linear')).flatMap(
    (file) =>
      readFileSync(packageFile(`src/providers/linear/${file}`), 'utf8').match(
        /(?<=['`]\s*(?:query|mutation) )\w+(?= ?[({])/g,
      ) ?? [],
  );
  expect(written.length).toBeGreaterThan(10);
  expect(documents.map(nameOf)).toEqual(expect.arrayContaining(written));
});

test('the check finds a field, an argument, a filter or a type that the SDK lacks', () => {
  const text = `query Old($filter: GoneFilter) {
    comments(filter: { gone: { eq: 1 } }, vanished: true) { nodes { id isArtificialAgentSessionRoot } }
    agentActivities { nodes { queued content { ... on AgentActivityPromptContent { body lost } } } }
  }`;
  expect(unknownToSdk(text)).toEqual([
    'CommentFilter.gone',
    'querycommentsArgs.vanished',
    'Comment.isArtificialAgentSessionRoot',
    'AgentActivity.queued',
    'AgentActivityPromptContent.lost',
    'GoneFilter',
  ]);
});

test("the stand-in's schema, which judges our variables, has no field that the SDK lacks", () => {
  const unknown = Object.values(schema.getTypeMap())
    .filter((type) => isObjectType(type) || isInterfaceType(type) || isInputObjectType(type))
    .filter(({ name }) => !name.startsWith('__'))
    .flatMap((type) =>
      Object.keys(type.getFields()).flatMap((field) => (typeOfField(type.name, field) ? [] : `${type.name}.${field}`)),
    );
  expect(unknown).toEqual([]);
});
