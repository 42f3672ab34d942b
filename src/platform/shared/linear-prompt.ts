export interface LinearPrompt {
  title: string | undefined;
  description: string | undefined;
  /** The thread in which the agent was mentioned. */
  comments: string[];
}

/**
 * The readable parts of what Linear sends when a session begins. It only looks like XML, and nothing in it is escaped,
 * so this is a guess for display. Each part ends at the last tag that could close it, so that a wrong guess shows too
 * much and never too little. No author is taken from it, since a description could forge one.
 */
export function readLinearPrompt(text: string): LinearPrompt | undefined {
  if (!/^<(issue identifier=|primary-directive-thread )/.test(text)) return undefined;
  const [head = '', title] = /^<issue [^<>]*>\s*<title>(.*)<\/title>\s*/.exec(text) ?? [];
  const rest = text.slice(head.length);
  // The team follows the issue's own description, and not those of its parent and sub-issues.
  const [described = '', description] =
    /^<description>([^]*)<\/description>(?=\s*<team )/.exec(rest) ??
    /^<description>([^]*)<\/description>/.exec(rest) ??
    [];
  const comments = commentsIn(rest.slice(described.length));
  return title || comments.length > 0 ? { title, description, comments } : undefined;
}

function commentsIn(text: string): string[] {
  const [start, end] = [text.indexOf('<primary-directive-thread '), text.lastIndexOf('</primary-directive-thread>')];
  if (start < 0 || end < start) return [];
  return text
    .slice(start, end)
    .split(/<\/comment>\s*(?=<comment author=|$)/)
    .flatMap((part) => /<comment(?: [^<>]*)?>([^]*)/.exec(part)?.[1] ?? [])
    .map((comment) => comment.replace(/<user [^<>]*>([^<]*)<\/user>/g, '@$1'));
}
