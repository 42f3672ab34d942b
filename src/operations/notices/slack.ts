import type { Need } from '../../platform/shared/needs.js';
import { shorten } from '../../platform/text.js';
import { headlineOf, type Notice } from './notice.js';

// Slack's mrkdwn has no way to escape `*`, `_` or a backtick. So outside text goes only into the text elements of a
// rich-text block, where a style, a link and a mention are each an element of their own.

const mostListed = 10;

const section = (...elements: object[]): object => ({ type: 'rich_text_section', elements });
const link = (url: string, text: string): object => ({ type: 'link', url, text, style: { bold: true } });

/** A zero-width space also breaks up whatever looks like a mention or a link, for a reader that would parse it anyway. */
function plain(text: string): object {
  return { type: 'text', text: text.replace(/<(?=[!@#]|[a-z]+:)|@(?=here|channel|everyone)/gi, '$&\u200B') };
}

export function slackPayload(notice: Notice, appUrl: string): object {
  const { needs } = notice;
  const { title, path } = headlineOf(notice);
  const unlisted = needs.length - mostListed;
  const elements = [
    ...(needs.length === 1 ? [] : [section(link(appUrl + path, title))]),
    ...needs.slice(0, mostListed).flatMap((need) => describe(need, appUrl)),
    ...(unlisted > 0 ? [section(link(appUrl + path, `And ${unlisted} more`))] : []),
  ];
  // `text` is what a phone's notification shows.
  return {
    text: title,
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [{ type: 'rich_text', elements }],
  };
}

function describe({ title, path, topic, detail }: Need, appUrl: string): object[] {
  const place = topic ? [plain(` · ${shorten(topic.name, 100)}`)] : [];
  const quote = detail ? [{ type: 'rich_text_quote', elements: [plain(detail)] }] : [];
  return [section(link(appUrl + path, title), ...place), ...quote];
}

/** What Slack's codes mean for an admin. Nothing else of an answer is repeated, since it might quote the URL. */
export const slackErrors = new Map([
  ['no_service', 'The webhook has been removed, or its URL is wrong.'],
  ['no_active_hooks', 'The webhook is turned off.'],
  ['no_team', 'The URL names no workspace.'],
  ['team_disabled', 'The workspace is no longer active.'],
  ['invalid_token', 'The URL is wrong, or has been revoked.'],
  ['channel_not_found', 'Its channel is gone.'],
  ['channel_is_archived', 'Its channel is archived.'],
  ['action_prohibited', 'An admin of the workspace has restricted it.'],
  ['posting_to_general_channel_denied', 'Whoever made it may not post in that channel.'],
  ['invalid_payload', 'It could not read the message.'],
  ['invalid_blocks', 'It could not read the message.'],
]);
