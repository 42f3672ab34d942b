export interface LinearPrompt {
  title: string | undefined;
  description: string | undefined;
  /** The thread in which the agent was mentioned. */
  comments: string[];
}

/**
 * The readable parts of what Linear sends when a session begins. It only looks like XML, and nothing in it is escaped,
 * so this is a guess for display. No author is taken from it, since a description could forge one.
 */
export function readLinearPrompt(text: string): LinearPrompt | undefined {
  if (!/^<(issue identifier=|primary-directive-thread )/.test(text)) return undefined;
  const thread = inside(text, 'primary-directive-thread') ?? '';
  const issue = inside(text, 'issue') ?? '';
  const prompt = {
    title: inside(issue, 'title'),
    description: inside(issue, 'description'),
    comments: thread
      .split('</comment>')
      .flatMap((part) => inside(`${part}</comment>`, 'comment') ?? [])
      .map((comment) => comment.replace(/<user [^<>]*>([^<]*)<\/user>/g, '@$1')),
  };
  return prompt.title || prompt.comments.length > 0 ? prompt : undefined;
}

function inside(text: string, tag: string): string | undefined {
  const opening = new RegExp(`<${tag}(?: [^<>]*)?>`).exec(text);
  if (!opening) return undefined;
  const start = opening.index + opening[0].length;
  const end = text.indexOf(`</${tag}>`, start);
  return end < 0 ? undefined : text.slice(start, end);
}
