/** The project that the agent works on. It runs on Node alone, and its tests really pass or fail. */
export const storefrontFiles: Record<string, string> = {
  'package.json': '{ "name": "storefront", "type": "module" }\n',

  'src/slug.js': `/** The part of a product's link that comes from its name. */
export function slug(name) {
  return name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
}
`,

  'test/published-links.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slug } from '../src/slug.js';

const published = { 'Oak Table': 'oak-table', 'Acme™ Kettle': 'acme-kettle' };

test('published links stay as they are', () => {
  for (const [name, link] of Object.entries(published)) {
    assert.equal(slug(name), link, \`"\${name}" moved from /\${link} to /\${slug(name)}\`);
  }
});
`,

  'scripts/slow-job.js': `import { setTimeout } from 'node:timers/promises';

console.log(\`Started as process \${process.pid}. This takes ten minutes.\`);
await setTimeout(600_000);
`,
};
