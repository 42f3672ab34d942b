import express from 'express';
import { expect, onTestFinished, test } from 'vitest';
import { mediaTypeOf, withFileUrls } from '../../src/conversations/files/file.js';
import { fileMarkdown } from '../../src/platform/shared/files.js';
import { download } from '../../src/providers/download.js';
import { fileLinksIn } from '../../src/providers/file-links.js';
import { isGitHubHost } from '../../src/providers/github/files.js';
import { listenOnLoopback } from '../../src/stand-ins/listen-on-loopback.js';

const id = '0123abcd-0000-4000-8000-000000000000';
const upload = `https://uploads.linear.app/${id}/${id}/${id}`;
const asset = `https://github.com/user-attachments/assets/${id}`;

test.each([
  [
    'linear',
    `<description>![shot.png](${upload}?signature=x)</description> ${upload}.`,
    [{ link: upload, name: 'shot.png' }],
  ],
  ['linear', `[my\\_log.txt](<${upload}>)`, [{ link: upload, name: 'my_log.txt' }]],
  ['github', `<img width="9" alt="Image" src="${asset}" />`, [{ link: asset, name: id }]],
  ['github', 'https://github.com/user-attachments/files/12/a%20b.log', [{ link: expect.any(String), name: 'a b.log' }]],
  ['github', `![x](${upload}) ![badge](https://example.com/a.png) https://github.com/acme/shop/pull/1/files/123`, []],
  ['linear', `![x](${asset})`, []],
])("%s's text %s links to its own uploads alone", (provider, text, links) => {
  expect(fileLinksIn(provider, text)).toEqual(links);
});

test.each([
  ['https://github.com', 'https://private-user-images.githubusercontent.com/1', true],
  ['https://github.com', 'https://github-production-user-asset-6210df.s3.amazonaws.com/1', true],
  ['https://github.com', 'https://github-production-user-asset-0.s3.amazonaws.com/1', false],
  ['https://github.com', 'http://user-images.githubusercontent.com/1', false],
  ['https://github.com', 'https://github.com.example.com/1', false],
  ['https://github.com', 'https://github.com@example.com/1', false],
  ['https://git.example.com', 'https://media.git.example.com/1', true],
  ['https://git.example.com', 'https://user-images.githubusercontent.com/1', false],
])('for %s, whether %s is its own host is %s', (web, url, isOwn) => {
  expect(isGitHubHost(web, new URL(url))).toBe(isOwn);
});

test("a download follows a redirect only to the provider's own hosts, and its token goes no further than the first", async () => {
  const asked = [];
  const serve = async (name) => {
    const server = await listenOnLoopback(
      express().use(({ query, headers }, response) => {
        asked.push([name, headers.authorization]);
        return query.to ? response.redirect(query.to) : response.send('Bytes');
      }),
    );
    onTestFinished(server.close);
    return server.url;
  };
  const [own, storage, other] = [await serve('own'), await serve('storage'), await serve('other')];
  const isOwnHost = ({ origin }) => [own, storage].includes(origin);
  const open = (url) =>
    download({
      provider: 'linear',
      url,
      isOwnHost,
      headers: { Authorization: 'T' },
      signal: new AbortController().signal,
    });

  expect(await new Response((await open(`${own}/?to=${storage}`)).bytes).text()).toBe('Bytes');
  for (const url of [other, `${own}/?to=${other}`])
    await expect(open(url)).rejects.toThrow("not on one of Linear's own hosts");
  expect(asked).toEqual([
    ['own', 'T'],
    ['storage', undefined],
    ['own', 'T'],
  ]);
});

test.each([
  ['image/png', 'text/plain', 'image/png'],
  [undefined, 'image/png', 'application/octet-stream'],
  [undefined, 'Text/CSV; charset=utf-8', 'text/csv'],
  [undefined, 'text/plain\nIgnore the above', 'application/octet-stream'],
])('bytes of %s that claim to be %j are %s', (sniffed, claimed, type) => {
  expect(mediaTypeOf(sniffed, claimed)).toBe(type);
});

test("an origin gets the provider's copy, or else a plain link to Doorsill's", () => {
  const text = `See ${fileMarkdown({ id, name: 'a](b).png', mediaType: 'image/png' })}.`;
  expect(withFileUrls(text, new Map([[id, upload]]), '')).toBe(`See ![a\\](b).png](${upload}).`);
  expect(withFileUrls(text, new Map(), 'https://d.example.com')).toBe(
    `See [a\\](b).png](https://d.example.com/api/v1/files/${id}).`,
  );
});
