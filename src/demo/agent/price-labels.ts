// The scenes in which the agent works on the epic's sub-issues.
import { epicParts } from '../lines.js';
import { push } from './change-slugs.js';
import type { Work } from './work.js';

export type Part = keyof typeof epicParts;

const code: Record<Part, { source: string; check: string }> = {
  tax: { source: 'export const tax = (cents) => Math.round(cents * 1.2);', check: 'tax(1000), 1200' },
  euros: { source: 'export const euros = (cents) => `€${(cents / 100).toFixed(2)}`;', check: "euros(950), '€9.50'" },
  label: {
    source: `import { euros } from './euros.js';
import { tax } from './tax.js';

export const label = (name, cents) => \`\${name}, \${euros(tax(cents))}\`;`,
    check: "label('Kettle', 1000), 'Kettle, €12.00'",
  },
};

export const parts = Object.keys(epicParts) as Part[];

export async function buildPart(work: Work, part: Part): Promise<string> {
  const { title } = epicParts[part];
  const test = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ${part} } from '../src/${part}.js';

test('${part}', () => assert.equal(${code[part].check}));
`;
  await work.edit(`src/${part}.js`, () => `${code[part].source}\n`);
  await work.edit(`test/${part}.test.js`, () => test);
  await work.run('node', `test/${part}.test.js`);
  await push(work, title);
  await work.tool('create_pull_request', { title });
  return `It is in src/${part}.js, with a test.`;
}
