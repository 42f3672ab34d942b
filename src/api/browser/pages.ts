import { readFile } from 'node:fs/promises';
import compression from 'compression';
import express, { type Request, type RequestHandler, type Response, Router } from 'express';
import { Unavailable } from '../../platform/failures.js';
import { packageFile } from '../../platform/package-file.js';

const pages = [
  '/',
  '/sign-in',
  '/account',
  '/epics{/:issue}',
  '/insights',
  '/channels/*rest',
  '/topics/:id',
  '/operations{/*rest}',
];

const forPrograms = /^\/(api|mcp|git|assets|webhooks)(\/|$)/;

/** Serves the built app. Every page is the same document, which holds no data. */
export function pagesRouter(): Router {
  return Router()
    .use('/assets', compression(), express.static(packageFile('dist/web/assets'), { immutable: true, maxAge: '1y' }))
    .get(pages, sendApp);
}

/** A browser at an address that nothing serves gets the app, which says so. A program is left to get JSON. */
export const noSuchPage: RequestHandler = (request, response, next) => {
  const isBrowsing = request.method === 'GET' && request.accepts(['json', 'html']) === 'html';
  return isBrowsing && !forPrograms.test(request.path) ? sendApp(request, response.status(404)) : next();
};

let page: string | undefined;

async function sendApp(request: Request, response: Response): Promise<void> {
  // Without its slash, a prefix would be taken for a page beside the app.
  if (request.originalUrl.split('?')[0] === request.baseUrl) return response.redirect(`${request.baseUrl}/`);
  page ??= await readFile(packageFile('dist/web/index.html'), 'utf8').catch(() => {
    throw new Unavailable('The web app has not been built. Run `npm run build`.');
  });
  // Relative, so that it is right both under the public URL's prefix and at the server's own address.
  const root = '../'.repeat(request.path.split('/').length - 2) || './';
  response.set('Cache-Control', 'no-cache').send(page.replace('<base href="./"', `<base href="${root}"`));
}
