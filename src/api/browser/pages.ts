import { readFile } from 'node:fs/promises';
import compression from 'compression';
import express, { type RequestHandler, Router } from 'express';
import helmet from 'helmet';
import { Unavailable } from '../../domain/failures.js';
import { packageFile } from '../../package-file.js';

const own = ["'self'"];
const none = ["'none'"];

/** A page loads and runs only what Doorsill serves, and no string can be given to the DOM as markup. */
export const securityHeaders: RequestHandler = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: none,
      scriptSrc: own,
      styleSrc: own,
      fontSrc: own,
      imgSrc: own,
      connectSrc: own,
      baseUri: own,
      formAction: none,
      frameAncestors: none,
      requireTrustedTypesFor: ["'script'"],
      trustedTypes: none,
    },
  },
  referrerPolicy: { policy: 'same-origin' },
  xFrameOptions: { action: 'deny' },
  // That is for whatever ends TLS, which knows what else the host serves.
  strictTransportSecurity: false,
});

const pages = ['/', '/sign-in', '/account', '/channels/*rest', '/topics/:id', '/operations{/*rest}'];

/** Serves the built app. Every page is the same document, which holds no data. */
export function pagesRouter(): Router {
  let page: string | undefined;
  return Router()
    .use('/assets', compression(), express.static(packageFile('dist/web/assets'), { immutable: true, maxAge: '1y' }))
    .get(pages, async (request, response) => {
      // Without its slash, a prefix would be taken for a page beside the app.
      if (request.originalUrl.split('?')[0] === request.baseUrl) return response.redirect(`${request.baseUrl}/`);
      page ??= await readFile(packageFile('dist/web/index.html'), 'utf8').catch(() => {
        throw new Unavailable('The web app has not been built. Run `npm run build`.');
      });
      // Relative, so that it is right both under the public URL's prefix and at the server's own address.
      const root = '../'.repeat(request.path.split('/').length - 2) || './';
      response.set('Cache-Control', 'no-cache').send(page.replace('<base href="./"', `<base href="${root}"`));
    });
}
