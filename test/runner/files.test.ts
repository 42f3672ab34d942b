import { execFileSync } from 'node:child_process';
import { linkSync, mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { imagesAmong } from '../../src/runner/acp-content.js';
import { localNameOf } from '../../src/runner/files-in.js';
import { sendFiles } from '../../src/runner/files-out.js';
import { scratchFolder } from '../support/scratch-folder.js';

const id = '0123abcd-0000-4000-8000-000000000000';
const link = `/api/v1/files/${id}`;

function scene() {
  const folder = scratchFolder();
  const [output, secret] = [join(folder, 'output'), join(folder, 'secret')];
  mkdirSync(output);
  writeFileSync(secret, 'Secret');
  writeFileSync(join(output, 'my shot.png'), 'Pixels');
  const uploaded = [];
  async function uploadFile(name, content) {
    uploaded.push(await content.text());
    return { id, name, mediaType: name.endsWith('png') ? 'image/png' : 'text/plain' };
  }
  const server = { persist: (_signal, call) => call({ uploadFile }) };
  const send = (reply) => sendFiles(server, { directory: folder, folder }, reply, new AbortController().signal);
  return { folder, output, secret, uploaded, send };
}

test.each([
  '![Now](<OUT/my shot.png>)',
  '[Now](file://OUT/my%20shot.png)',
  '![Now](my%20shot.png "Title")',
  '[Now](output/my%20shot.png)',
])('%s is uploaded once, and then links to the copy', async (written) => {
  const { output, send, uploaded } = scene();
  const one = written.replace('OUT', output);
  expect(await send(`Before ${one} and ${one}.`)).toBe(`Before ![Now](${link}) and ![Now](${link}).`);
  expect(uploaded).toEqual(['Pixels']);
});

test('a path in code, a link to a source file and a URL are left as they are', async () => {
  const { send, uploaded } = scene();
  const reply = '`![a](my%20shot.png)` [b](secret) ![c](https://example.com/c.png)\n\n    ![d](my%20shot.png)';
  expect([await send(reply), uploaded]).toEqual([reply, []]);
});

test.each([
  ['a path outside', ({ secret }) => secret],
  ['a path that climbs out', ({ output }) => `${output}/../secret`],
  ['an encoded one', ({ output }) => `${output}/%2e%2e/secret`],
  [
    'a folder with the same beginning',
    ({ output }) => (mkdirSync(`${output}2`), writeFileSync(`${output}2/a`, 'Secret'), `${output}2/a`),
  ],
  ['a symbolic link', ({ output, secret }) => (symlinkSync(secret, `${output}/a`), `${output}/a`)],
  ['a link to a folder', ({ output, folder }) => (symlinkSync(folder, `${output}/up`), `${output}/up/secret`)],
  ['a hard link', ({ output, secret }) => (linkSync(secret, `${output}/a`), `${output}/a`)],
  [
    'an output folder that is a link',
    ({ output, folder }) => (rmSync(output, { recursive: true }), symlinkSync(folder, output), `${output}/secret`),
  ],
  ['a pipe', ({ output }) => (execFileSync('mkfifo', [`${output}/a`]), `${output}/a`)],
  [
    'a file past the limit',
    ({ output }) => (writeFileSync(`${output}/a`, ''), truncateSync(`${output}/a`, 25 * 2 ** 20 + 1), `${output}/a`),
  ],
  ['a file that is not there', ({ output }) => `${output}/a`],
])('%s is not uploaded, and the reply says so', async (_what, make) => {
  const made = scene();
  expect(await made.send(`![x](${make(made)})`)).toContain('was not attached.');
  expect(made.uploaded).toEqual([]);
});

test('a reply has ten files at most', async () => {
  const { output, send, uploaded } = scene();
  const links = Array.from({ length: 11 }, (_, index) => (writeFileSync(`${output}/${index}`, ''), `[x](${index})`));
  expect(await send(links.join(' '))).toMatch(/`10` was not attached.*limit of 10 files/);
  expect(uploaded).toHaveLength(10);
});

test.each([
  ['../../.ssh/authorized_keys', 'text/plain', 'ssh-authorized_keys'],
  ['$(rm -rf) café.JPG', 'image/png', 'rm--rf-cafe.png'],
  ['截图', 'image/jpeg', 'file.jpg'],
])('the file %s gets a harmless name', (name, mediaType, local) => {
  expect(localNameOf({ id, name, mediaType })).toBe(`0123abcd-${local}`);
});

test('only raster images that a model takes go as images', () => {
  const files = [
    ['image/png', 5],
    ['image/svg+xml', 5],
    ['image/png', 4_000_000],
    ['image/gif', 6],
  ].map(([mediaType, size]) => ({ mediaType, size }));
  expect(imagesAmong(files)).toEqual([files[0], files[3]]);
  expect(imagesAmong(Array(12).fill(files[0]))).toHaveLength(10);
});
