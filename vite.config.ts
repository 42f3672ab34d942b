import { defaultClientConditions, defineConfig } from 'vite';

export default defineConfig({
  root: 'src/web',
  base: './',
  logLevel: 'warn',
  // The Markdown parser's browser build decodes entities through innerHTML, which our policy forbids.
  resolve: { conditions: ['worker', ...defaultClientConditions] },
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    // The policy allows no data: URL either.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 700,
    license: { fileName: 'licenses.md' },
    // "use client" in libraries is meant for frameworks that render on a server.
    rolldownOptions: { checks: { pluginTimings: false, moduleLevelDirective: false } },
  },
});
