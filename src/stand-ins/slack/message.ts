// What an incoming webhook takes, and what a channel then sees. From Slack's references for Block Kit and formatting.
import { z } from 'zod';

const flag = z.boolean().optional();
const style = z.strictObject({ bold: flag, italic: flag, strike: flag, code: flag }).optional();
const words = z.string().min(1);

const inline = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text: words, style }),
  z.strictObject({ type: z.literal('link'), url: z.url().max(3000), text: words.optional(), style }),
  z.strictObject({ type: z.literal('broadcast'), range: z.enum(['here', 'channel', 'everyone']) }),
  z.strictObject({ type: z.literal('user'), user_id: words }),
]);
const paragraph = z.strictObject({
  type: z.enum(['rich_text_section', 'rich_text_quote', 'rich_text_preformatted']),
  elements: z.array(inline).min(1),
});
const textObject = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('plain_text'), text: words.max(3000), emoji: flag }),
  z.strictObject({ type: z.literal('mrkdwn'), text: words.max(3000), verbatim: flag }),
]);
const block = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('rich_text'), elements: z.array(paragraph).min(1) }),
  z.strictObject({ type: z.literal('section'), text: textObject }),
]);

export const payload = z.object({
  text: z.string().max(40_000).optional(),
  blocks: z.array(block).max(50).optional(),
  mrkdwn: flag,
  link_names: flag,
});

export interface SlackMessage {
  /** What a notification shows. */
  preview: string;
  /** What the channel shows, a paragraph each. */
  lines: string[];
  links: string[];
  /** Whom it notifies, such as `channel` or a user's ID. */
  pings: string[];
  /** The words that mrkdwn's marks have styled. */
  marked: string[];
}

export function render({ text = '', blocks, mrkdwn, link_names }: z.infer<typeof payload>): SlackMessage {
  const message: SlackMessage = { preview: text, lines: [], links: [], pings: [], marked: [] };
  const all = (said: string, pattern: RegExp): string[] => said.match(pattern) ?? [];

  function parse(said: string, { marks, names }: { marks: boolean; names: boolean }): string {
    message.pings.push(...all(said, /(?<=<[!@])[^|>]+/g));
    message.links.push(...all(said, /(?<=<)[a-z]+:[^|>]+/g));
    if (names) message.pings.push(...all(said, /(?<=@)(here|channel|everyone)\b/g));
    if (marks) message.marked.push(...all(said, /(?<!\w)([*_~`])\S.*?\1(?!\w)/g));
    return said;
  }

  function show(element: z.infer<typeof inline>): string {
    if (element.type === 'text') return element.text;
    if (element.type === 'link') {
      message.links.push(element.url);
      return element.text ?? element.url;
    }
    const who = element.type === 'user' ? element.user_id : element.range;
    message.pings.push(who);
    return `@${who}`;
  }

  parse(text, { marks: mrkdwn !== false, names: link_names === true });
  message.lines = blocks?.flatMap((one) => {
    if (one.type === 'rich_text') return one.elements.map(({ elements }) => elements.map(show).join(''));
    const { text: object } = one;
    return object.type === 'mrkdwn' ? parse(object.text, { marks: true, names: !object.verbatim }) : object.text;
  }) ?? [text];
  return message;
}
