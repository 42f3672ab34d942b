import { quote } from '../conversations/quote.js';
import {
  type Check,
  type Checks,
  type CodePlace,
  type Comment,
  hasNoResult,
  isUnfinished,
  type Verdict,
  wasCancelled,
} from '../providers/artifact.js';
import { providers } from '../providers/provider.js';
import type { Notification, Update } from './notification.js';
import { artifactName } from './subscription.js';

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
  const from = providers[provider].name;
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
      return [
        verdicts[state as Verdict],
        ...said,
        ...(comment?.commit ? [`It was made on commit ${comment.commit}.`] : []),
      ];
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
  const { replyTo, outdated, diffHunk } = comment;
  return [
    replyTo
      ? `It has a new reply on its code, in the thread of comment ${replyTo}:`
      : 'It has a new comment on its code:',
    quoteComment(comment, from),
    ...aboutPlace(comment),
    ...(outdated ? ['A later push has changed that code.'] : []),
    ...(diffHunk ? ['It is about the end of this diff:', quote(diffHunk, { from })] : []),
  ];
}

function aboutPlace({ wholeFile, line, side, startLine, startSide, commit }: CodePlace): string[] {
  if (wholeFile) return ['It is about that file as a whole.'];
  if (line === undefined) return [];
  const numbered = (number: number, of: CodePlace['side']): string =>
    of === 'old' ? `${number} (before the change)` : String(number);
  const first = startLine === undefined ? 'line' : `lines ${numbered(startLine, startSide)} to`;
  return [`It points at ${first} ${numbered(line, side)} of that file${commit ? `, as of commit ${commit}` : ''}.`];
}

function aboutChecks({ headSha, state, checks }: Checks, from: string): string[] {
  if (state === 'success') {
    const idle = checks.filter(hasNoResult).length;
    const count =
      idle === 0 ? `${checks.length} in all` : `${checks.length - idle} passed, and ${idle} skipped or neutral`;
    return [`All checks pass on commit ${headSha} (${count}).`];
  }
  const [failing, cancelled] = [checks.filter((check) => check.state === 'failure'), checks.filter(wasCancelled)];
  const list = (some: Check[]): string =>
    quote(
      some
        .map(({ id, name, detail, url, required }) =>
          `${name} (id ${id}${required ? ', required' : ''}): ${detail} ${url ?? ''}`.trimEnd(),
        )
        .join('\n'),
      { from },
    );
  if (failing.length === 0) {
    if (cancelled.length === 0) return [];
    return [
      `No check failed on commit ${headSha}, but ${cancelled.length} of ${checks.length} were cancelled, and give no verdict unless they are run again:`,
      list(cancelled),
    ];
  }
  const unfinished = checks.filter(isUnfinished).length;
  const rest = [
    cancelled.length > 0 && `, ${cancelled.length} were cancelled`,
    unfinished > 0 && `, and ${unfinished} have no verdict yet`,
  ];
  return [
    `${failing.length} of ${checks.length} checks failed on commit ${headSha}${rest.filter(Boolean).join('')}:`,
    list(failing),
    'The tool read_check_log takes one of these IDs, and shows why it failed.',
  ];
}

function aboutRemoval({ reason, checks }: NonNullable<Update['dequeued']>, from: string): string[] {
  return [
    'The merge queue has thrown it out, for this reason:',
    quote(reason, { from }),
    ...(checks && checks.state !== 'success' ? aboutChecks(checks, from) : []),
    'The queue tests a commit of its own, with the base and the pull requests ahead. A person must queue it again.',
  ];
}

function aboutUpdate(
  { title, body, labels, team, headSha, base, draft, mergeConflict, behindBase, dequeued, unreadable }: Update,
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
    ...(behindBase ? ['It is behind its base branch, and cannot be merged until it is brought up to date.'] : []),
    ...(dequeued ? aboutRemoval(dequeued, from) : []),
    ...(unreadable ? [lostSight] : []),
  ];
}
