import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { packageFile } from '../src/platform/package-file.js';
import { plainSettings, secretSettings } from './releases/interface.js';
import { commandOf, commands } from './support/commands.js';

const pages = [
  'README.md',
  ...readdirSync(packageFile('docs')).flatMap((file) => (file.endsWith('.md') ? [`docs/${file}`] : [])),
];
const read = (page: string) => readFileSync(packageFile(page), 'utf8');

test('the list of commands is as the code has them', async () => {
  const cell = (text: string) => text.replaceAll('|', '\\|');
  const rows = commands().map(([path, command]) => {
    const usage = command.usage().replace('[options]', '').trim();
    const flags = command.options.filter(({ hidden }) => !hidden).map(({ long }) => `\`${long}\``);
    return `| \`${cell(`${path} ${usage}`.trim())}\` | ${cell(command.description())} | ${flags.join(' ')} |`;
  });
  const page = `# Commands

\`doorsill COMMAND --help\` explains each flag and gives examples. Commands that manage or repair call the server at \`DOORSILL_URL\` with \`DOORSILL_TOKEN\`, or else the one that \`doorsill start\` runs on this machine. \`doctor\` needs no server.

<!-- Generated: npx vitest run test/docs.test.ts --update -->

| Command | Does | Flags |\n|-|-|-|\n${rows.join('\n')}`;
  await expect(await format(page, { parser: 'markdown' })).toMatchFileSnapshot('../docs/commands.md');
});

test('the list of settings has each one, with its default', () => {
  const rows = [...read('docs/settings.md').matchAll(/^\| `((?!TEMPORAL_(?:NAME|API|TLS))[A-Z_]+)` +\| (.*?) *\|/gm)];
  const defaults: Record<string, unknown> = plainSettings.parse({});
  const names = [...Object.keys(plainSettings.shape), ...secretSettings, 'DOORSILL_ENV_FILE'];
  expect(rows.map(([, name]) => name!).sort()).toEqual(names.sort());
  const wrong = rows.filter(([, name = '', given]) => {
    const standard = [defaults[name] ?? []].flat().map(String).join();
    return (standard && given !== `\`${standard}\``) || (given === 'secret') !== secretSettings.includes(name);
  });
  expect(wrong.map(([row]) => row)).toEqual([]);
});

test.each(pages)('%s shows only commands that Doorsill takes', (page) => {
  const blocks = read(page).match(/```sh.*?```/gs) ?? [];
  const lines = blocks.flatMap(
    (block) => block.replaceAll('\\\n', ' ').match(/(?<=^|\(|npx )doorsill [^#)\n]*/gm) ?? [],
  );
  const refused = lines.filter((line) => {
    try {
      return !commandOf(line.replace('doorsill ', ''));
    } catch {
      return true;
    }
  });
  expect(refused).toEqual([]);
});

test.each(pages)('every link in %s leads to a file, and to a heading if it names one', (page) => {
  const anchorsOf = (text: string) =>
    (text.match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = (
    read(page)
      .replace(/```.*?```/gs, '')
      .match(/(?<=\]\()(?!https?:)[^)]+/g) ?? []
  ).filter((link) => {
    const [path, anchor] = link.split('#');
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(packageFile(file)) || (anchor && !anchorsOf(read(file)).includes(anchor));
  });
  expect(broken).toEqual([]);
});
