import { expect, test } from 'vitest';
import { packageFile } from '../src/platform/package-file.js';
import { brokenImportRules, readSources } from './support/import-rules.js';

const sources = readSources(packageFile('src'));
const withFile = (file: string, text: string) => new Map([...sources, [file, text]]);

test('each part imports only what it may, so capabilities have no cycle and the core has no adapter', () => {
  expect(sources.size).toBeGreaterThan(300);
  expect(brokenImportRules(sources)).toEqual([]);
});

test.each([
  ['platform/a', "import { a } from '../accounts/agents.js';"],
  ['status/a', "import type { A } from '../turns/turn.js';"],
  ['turns/a', "import { a } from '../providers/linear/client.js';"],
  ['providers/a', "export { a } from './github/client.js';"],
  ['providers/linear/a', "import { a } from '../github/client.js';"],
  ['providers/github/a', "import { a } from '../../wiring/connections.js';"],
  ['activities/a', "import {\n  a,\n} from '../providers/linear/client.js';"],
  ['routing/a', "import { a } from '../workflows/turn.js';"],
  ['workflows/a', "import { a } from '../activities/turn.js';"],
  ['workflows/a', "import { a } from '../turns/inbox.js';"],
  ['workflows/a', "import { a } from '../providers/snapshot.js';"],
  ['workflows/a', "import { a } from '../platform/fields.js';"],
  ['client/a', "import { a } from '../turns/turn.js';"],
  ['runner/a', "import { a } from '../turns/inbox.js';"],
  ['web/topic/a', "import { a } from '../../conversations/topic.js';"],
  ['api/a', "await import('../stand-ins/linear/stand-in.js');"],
  ['server', "import { a } from './demo/stage.js';"],
  ['stand-ins/linear/a', "import { a } from '../../platform/text.js';"],
  ['platform/shared/a', "import { a } from '../text.js';"],
  ['helper', ''],
])('the check refuses %s with %j', (file, text) => {
  expect(brokenImportRules(withFile(file, text))).toEqual([expect.stringMatching(`^${file} `)]);
});

test('a workflow may import the types of activities, and pure files', () => {
  const text = "import type { A } from '../activities/turn.js';\nimport { a } from '../turns/cap.js';";
  expect(brokenImportRules(withFile('workflows/a', text))).toEqual([]);
});
