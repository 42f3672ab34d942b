import '@fontsource-variable/inter';
import './base.css';
import './parts/controls.css';
import './parts/parts.css';
import './parts/rows.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { App } from './app.js';
import { cache, root } from './data/client.js';
import { guardClicks } from './parts/click-guard.js';
import { applyTheme } from './shell/theme.js';

applyTheme();
guardClicks();
// The document's base is relative, and must not move with the page.
document.querySelector('base')?.setAttribute('href', `${root}/`);

createRoot(document.querySelector('#app') ?? document.body).render(
  <QueryClientProvider client={cache}>
    <Router base={root}>
      <App />
    </Router>
  </QueryClientProvider>,
);
