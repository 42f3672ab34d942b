// What an agent is given with a mention or a label: the description, the thread and, inline, the diff.
import { z } from 'zod';
import { Refusal, Unavailable } from '../../platform/failures.js';
import { requestHeading } from '../../platform/shared/thread-prompt.js';
import { inlineCode, paragraphs, shorten } from '../../platform/text.js';
import { isTrusted } from '../../subscriptions/vet.js';
import { type ObservedComment, withheldText } from '../artifact.js';
import type { FoundIn } from '../file-host.js';
import { fileLinksIn } from '../file-links.js';
import type { OriginEvent, VisitedPullRequest } from '../origin-event.js';
import type { ForgeReader } from '../reader.js';
import { unstamp } from '../stamp.js';
import type { GitHub } from './client.js';
import { ConditionalReads } from './conditional.js';
import { commentOf, forkerOf, inlineCommentOf, writerOf } from './normalise.js';
import * as shapes from './shapes.js';

const limits = { comments: 30, comment: 4000, description: 20_000 };

/** It goes into commands and prompts as it is. Git allows much more in a name, such as `$(`. */
const plainBranch = /^[\p{L}\p{N}_][\p{L}\p{N}_./+@-]{0,199}$/u;

/** Each line is quoted, so that no text in it can pass for another author's or for the request. */
const blockquote = (text: string): string =>
  text
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line) => `> ${line}`)
    .join('\n');

export async function readThread(github: GitHub, reader: ForgeReader, event: OriginEvent): Promise<OriginEvent> {
  const { thread, issue, repository, prompt } = event;
  if (!thread?.on || !issue || !repository) return event;
  const { repo, number, isPullRequest } = thread.on;
  const reads = new ConditionalReads(github, repo, {});
  const pull = isPullRequest
    ? await reads.get(`/pulls/${number}`, shapes.pullRequest).catch(lagging(prompt))
    : undefined;
  const subject = pull ?? (await reads.get(`/issues/${number}`, shapes.issue).catch(lagging(prompt)));
  const comments = thread.rootId
    ? (await reads.all(`/pulls/${number}/comments`, z.array(shapes.inlineComment)))
        .map(inlineCommentOf)
        .filter(({ id, replyTo }) => (replyTo ?? id) === `inline/${thread.rootId}`)
    : (await reads.all(`/issues/${number}/comments`, z.array(shapes.comment))).map(commentOf);
  // The diff comes with a thread's first comment, which the list may not have yet.
  const [first] = comments;
  if (thread.rootId && !first) lagging(prompt)(new Refusal('not-found', 'Its comment is gone.'));

  const trusts = (who: Pick<ObservedComment, 'author' | 'by'>): Promise<boolean> =>
    isTrusted({ provider: 'github', reader, repo, isPublic: thread.isPublic }, who);
  const opener = { author: subject.user.login, by: writerOf(subject) };
  const isOpenersShown = await trusts(opener);
  const isFromFork = pull !== undefined && forkerOf(repository.id, pull) !== undefined;
  const filesFoundIn: Record<string, FoundIn> = {};
  function shown(text: string, most: number, commentId?: string): string {
    const foundIn = {
      repo,
      number,
      commentId: commentId?.replace('review/', ''),
      isReview: commentId?.startsWith('review/'),
    };
    for (const { link } of fileLinksIn('github', text)) filesFoundIn[link] = foundIn;
    return blockquote(shorten(text, most) || '(empty)');
  }

  const description = isOpenersShown ? paragraphs(subject.title, unstamp(subject.body).body) : withheldText;
  const earlier = comments.filter(({ id, at }) => id !== prompt.commentId && at <= Date.parse(prompt.writtenAt));
  const parts = [`The title and description, by ${opener.author}:\n${shown(description, limits.description)}`];
  if (thread.rootId && first) parts.push(aboutCode(first, isFromFork && !isOpenersShown));
  if (earlier.length > limits.comments)
    parts.push(`${earlier.length - limits.comments} earlier comments are left out.`);
  for (const comment of earlier.slice(-limits.comments)) {
    const text = (await trusts(comment)) ? comment.body.replace(/^<!-- doorsill:status:.*\n/, '') : withheldText;
    parts.push(`Comment ${comment.id}, by ${comment.author}:\n${shown(text, limits.comment, comment.id)}`);
  }
  shown(prompt.text, 0, prompt.commentId ?? undefined);

  const where = `${isPullRequest ? 'pull request' : 'issue'} ${issue.identifier}`;
  const isOpening = prompt.commentId === null && prompt.role !== 'delegation';
  const context = paragraphs(
    `This was asked on the ${subject.state ?? 'open'} GitHub ${where}. Your reply is posted there.`,
    ...(isOpening ? [] : parts),
    prompt.context,
    requestHeading,
  );
  return {
    ...event,
    issue: { ...issue, title: isOpenersShown ? subject.title : withheldText },
    repository: { ...repository, pullRequest: pull?.state === 'open' ? visitOf(pull, isFromFork) : undefined },
    prompt: { ...prompt, context, filesFoundIn },
  };
}

function aboutCode({ path = '', line, startLine, diffHunk }: ObservedComment, isStrangers: boolean): string {
  const place = inlineCode([path, [startLine, line].filter(Boolean).join('-')].filter(Boolean).join(':'));
  if (isStrangers)
    return `The thread is about code of a fork whose author has no write access, so its diff is withheld.`;
  return `The thread is about ${place}${diffHunk ? `, at the end of this diff:\n${blockquote(`\`\`\`\`diff\n${diffHunk}\n\`\`\`\``)}` : '.'}`;
}

function visitOf({ number, head, base }: shapes.PullRequest, isFromFork: boolean): VisitedPullRequest {
  const { ref = '' } = head;
  const mayPush = !isFromFork && plainBranch.test(ref) && ref !== base?.repo?.default_branch;
  return {
    number,
    base: base && plainBranch.test(base.ref) ? base.ref : 'its base',
    branch: mayPush ? ref : null,
    isFromFork,
  };
}

/** For `catch`. REST can answer 404 for a minute after a webhook, and only then is the thing taken to be gone. */
function lagging({ writtenAt }: OriginEvent['prompt']): (error: unknown) => never {
  return (error) => {
    const isMissing = error instanceof Refusal && error.kind === 'not-found';
    throw isMissing && Date.now() - Date.parse(writtenAt) < 60_000 ? new Unavailable(error.message) : error;
  };
}
