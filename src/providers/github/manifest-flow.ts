import { randomBytes } from 'node:crypto';
import escape from 'escape-html';
import express from 'express';
import { messageOf } from '../../platform/failures.js';
import { listen } from '../../platform/http/listen.js';
import { Teardown } from '../../platform/teardown.js';
import { appManifest, claimApp, type Grants } from './app.js';

type CreatedApp = Awaited<ReturnType<typeof claimApp>>;

export interface ManifestFlow {
  apiUrl: string;
  /** Where GitHub takes a manifest. */
  formUrl: string;
  name: string;
  publicUrl: string;
  needs: Grants;
  port: number;
  /** Is given the address at which the person begins. */
  invite(url: string): void;
  /** The browser goes on only after this, since GitHub shows the secrets once. */
  keep(app: CreatedApp): Promise<void>;
}

/** GitHub takes a manifest only from a form in a browser, so this serves one on loopback until the App is made. */
export async function createAppByManifest(flow: ManifestFlow): Promise<void> {
  const state = randomBytes(16).toString('hex');
  const teardown = new Teardown(() => undefined);
  const app = express();
  const url = await listen(app, '127.0.0.1', { port: flow.port, setting: '--callback-port' }, teardown);

  app.get(`/${state}`, (_request, response) => {
    const manifest = JSON.stringify(appManifest(flow.name, flow.publicUrl, `${url}/created`, flow.needs));
    response.send(`<!doctype html><title>Doorsill</title>
<form method="post" action="${escape(`${flow.formUrl}?state=${state}`)}">
<input type="hidden" name="manifest" value="${escape(manifest)}"><button>Continue to GitHub</button></form>
<script>document.forms[0].submit()</script>`);
  });
  const created = new Promise<void>((resolve) => {
    app.get('/created', async ({ query }, response) => {
      try {
        if (query.state !== state || typeof query.code !== 'string')
          throw new Error('This is not the answer that setup is waiting for.');
        const made = await claimApp(flow.apiUrl, query.code);
        await flow.keep(made);
        response.redirect(`${made.html_url}/installations/new`);
        resolve();
      } catch (error) {
        response
          .status(400)
          .type('text')
          .send(`${messageOf(error)}\nReload this page, or open the link in your terminal again.`);
      }
    });
  });
  flow.invite(`${url}/${state}`);
  return created.finally(() => teardown.run());
}
