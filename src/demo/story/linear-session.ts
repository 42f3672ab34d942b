import type { LinearStandIn } from '../../stand-ins/linear/stand-in.js';
import type { Look, Screen, Style } from '../screen.js';
import { type Story, textOf } from './sights.js';

const styles: Record<string, Style> = { thought: 'dim', action: 'dim', elicitation: 'magenta', error: 'red' };

/** The agent session as the stand-in holds it, which is all that a person in Linear would see. */
export function showLinearSession(
  screen: Screen,
  linear: LinearStandIn,
  { issue, sessionId }: Pick<Story, 'issue' | 'sessionId'>,
): void {
  const { status, externalUrls } = linear.session(sessionId);
  const row = (name: string, text: string, look: Look): void =>
    screen.write(text, { margin: '   │ ', lead: name.padEnd(13), leadStyle: look.style ?? 'cyan', ...look });

  screen.write('');
  screen.write('What Alice sees in Linear', { style: 'bold' });
  screen.write('');
  screen.write(`${issue.identifier}  ${issue.title}`, { margin: '   ╭ ', style: 'bold' });
  row('state', `The issue is ${linear.issue(issue).state}, and the session is ${status}.`, {});
  row('links', externalUrls.map(({ label }) => label).join(' · '), {});
  screen.write('', { margin: '   │' });
  for (const entry of linear.timeline(sessionId)) {
    const { type } = entry.content;
    if (type === 'prompt') row(entry.author, textOf(entry), { style: 'yellow' });
    else row(type, textOf(entry), { style: styles[type] });
  }
  screen.write('', { margin: '   ╰' });
}
