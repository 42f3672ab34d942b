import type { Scratch } from './scratch.js';
import type { Screen } from './screen.js';
import type { Stage } from './stage.js';

export function introduce(screen: Screen, { logFile }: Scratch): void {
  screen.write('');
  screen.write('Doorsill: from a Linear issue to a merged pull request', { style: 'bold' });
  screen.write('');
  list(screen, {
    Real: 'Doorsill, Postgres, Temporal, the runner and git, in a scratch directory.',
    'Stand-ins': 'Linear and GitHub, on this machine. No account or setting of yours is used.',
    Scripted: 'The agents (no model runs) and the people. ▸ is what a person does; ✓ was then seen to happen.',
    Log: logFile,
  });
}

export function inviteToWatch(screen: Screen, { link }: Stage): void {
  screen.write('');
  screen.write('Watch it live in the web app. This link signs you in:');
  screen.write(link, { margin: '   ', whole: true });
}

export function inviteToLookAround(
  screen: Screen,
  { url, link, temporalUiUrl }: Stage,
  { envFile }: Scratch,
  deskUrl: string,
): void {
  screen.write('');
  screen.write('It is all still running. Have a look around:', { style: 'bold' });
  screen.write('');
  list(screen, { 'Web app': 'This link signs you in:' });
  screen.write(link, { margin: '     ', whole: true });
  list(screen, {
    'Your turn': `Delegate an issue or leave a review: ${deskUrl}`,
    'Temporal UI': `${temporalUiUrl}/namespaces/default/workflows`,
    API: `${url}/api/v1/openapi.json`,
    Conversation: 'Run this in another terminal:',
  });
  screen.write(`DOORSILL_ENV_FILE=${envFile} npx doorsill topic show ENG-1`, { margin: '     ', whole: true });
  screen.write('');
  screen.write('Press Ctrl-C to stop everything and remove the scratch data.');
}

function list(screen: Screen, entries: Record<string, string>): void {
  for (const [name, text] of Object.entries(entries)) {
    screen.write(text, { lead: `   ${name.padEnd(14)}`, leadStyle: 'cyan' });
  }
}
