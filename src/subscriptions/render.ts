import { quote } from '../conversations/quote.js';
import type { Checks, Comment, Verdict } from '../providers/artifact.js';
import type { Notification, Update } from './notification.js';
import { artifactName } from './subscription.js';

const providerNames = { github: 'GitHub', linear: 'Linear' };

const verdicts: Record<Verdict, string> = {
  approved: 'A review approved it.',
  changes_requested: 'A review requests changes.',
  commented: 'A review commented on it, with no verdict.',
  dismissed: 'A review was dismissed, so its verdict no longer counts.',
};

const lostSight =
  'Doorsill has been unable to read it for a day: it is gone, or access to it was withdrawn. ' +
  'If access returns, you will hear what you missed. Unsubscribe if you no longer need it.';

/** All that a model needs to act on a notification. Whatever a person could have typed is quoted. */
export function renderNotification(notification: Notification): string {
  const { provider, kind, url, title } = notification;
  const from = providerNames[provider];
  const name = artifactName(provider, notification);
  return [
    `${from} ${kind.replace('_', ' ')} ${name}:`,
    quote([title, url].filter(Boolean).join('\n'), { from }),
    ...whatHappened(notification, from),
  ].join('\n');
}

function whatHappened(notification: Notification, from: string): string[] {
  const { change, state, stateName, gone, comment, checks, update } = notification;
  const said = comment ? [quoteComment(comment, from)] : [];
  switch (change) {
    case 'opened':
      return ['It is new. Subscribe to it to hear more. Its description:', ...said];
    case 'comment':
      return comment?.path === undefined ? ['It has a new comment:', ...said] : aboutCode(comment, from);
    case 'review':
      return [verdicts[state as Verdict], ...said];
    case 'checks':
      return checks ? aboutChecks(checks, from) : [];
    case 'update':
      return update
        ? aboutUpdate(update, from)
        : ['You missed some of its notifications, which were parked. Read it afresh to catch up.'];
    case 'state':
      if (gone) return [`It was ${gone}.`];
      if (stateName !== undefined) return [`It is ${state}, and has moved to this state:`, quote(stateName, { from })];
      return [`It was ${state === 'open' ? 'reopened' : state}.`];
  }
}

function quoteComment({ id, body, author, url, path, line, withheld }: Comment, from: string): string {
  const quoted = quote(body, { from, author, id, url, path, line: line?.toString() });
  return withheld
    ? `${quoted}\nIts text is withheld, because its author has no write access to this public repository.`
    : quoted;
}

function aboutCode(comment: Comment, from: string): string[] {
  const code = comment.diffHunk ? ['It is about the end of this diff:', quote(comment.diffHunk, { from })] : [];
  return ['It has a new comment on its code:', quoteComment(comment, from), ...code];
}

function aboutChecks({ headSha, state, checks }: Checks, from: string): string[] {
  if (state === 'success') return [`All checks pass on commit ${headSha} (${checks.length} in all).`];
  const failing = checks.filter((check) => check.state === 'failure');
  const unfinished = checks.filter((check) => check.state === 'pending').length;
  const lines = failing.map(({ id, name, detail, url }) => `${name} (id ${id}): ${detail} ${url ?? ''}`.trimEnd());
  const rest = unfinished === 0 ? '' : `, and ${unfinished} have no verdict yet`;
  return [
    `${failing.length} of ${checks.length} checks failed on commit ${headSha}${rest}:`,
    quote(lines.join('\n'), { from }),
    'The tool read_check_log takes one of these IDs, and shows why it failed.',
  ];
}

function aboutUpdate(
  { title, body, labels, team, headSha, base, draft, mergeConflict, unreadable }: Update,
  from: string,
): string[] {
  const now = (what: string, text: string | undefined): string[] =>
    text === undefined ? [] : [`Its ${what} now:`, quote(text, { from })];
  return [
    ...now('title is', title),
    ...now('description is', body),
    ...now('labels are', labels?.join('\n')),
    ...now('team is', team),
    ...now('base branch is', base),
    ...(headSha ? [`Its head is now commit ${headSha}.`] : []),
    ...(draft === undefined ? [] : [draft ? 'It is now a draft.' : 'It is now ready for review.']),
    ...(mergeConflict ? ['It has a merge conflict with its base branch.'] : []),
    ...(unreadable ? [lostSight] : []),
  ];
}
