// What people are needed for, as Slack, a webhook and the browser are all told it.

export const needKinds = ['ask', 'ready', 'parked', 'budget', 'turn_limit', 'cap', 'long_wait', 'alert'] as const;
export type NeedKind = (typeof needKinds)[number];

export interface Need {
  /** The same for as long as this need lasts, and another the next time. */
  key: string;
  kind: NeedKind;
  /** Doorsill's own words, with at most an agent's handle. */
  title: string;
  /** Outside text, on one line. */
  detail: string;
  agent: string | null;
  /** Its name is outside text. */
  topic: { id: string; name: string; channelId: string } | null;
  /** Its place in the web app. */
  path: string;
  since: string;
}

const nouns: Record<NeedKind, [one: string, many: string]> = {
  ask: ['question', 'questions'],
  ready: ['pull request to merge', 'pull requests to merge'],
  parked: ['parked item', 'parked items'],
  budget: ['spent budget', 'spent budgets'],
  turn_limit: ['topic at its turn limit', 'topics at their turn limit'],
  cap: ['topic at its cap', 'topics at their cap'],
  long_wait: ['long wait', 'long waits'],
  alert: ['alert', 'alerts'],
};

/** One need as itself, and several as a digest that leads to Needs you. The title never holds outside text. */
export function summarise(needs: Need[]): { title: string; path: string } {
  const [only] = needs;
  if (only && needs.length === 1) return { title: only.title, path: only.path };
  const counts = needKinds.flatMap((kind) => {
    const { length } = needs.filter((need) => need.kind === kind);
    return length === 0 ? [] : `${length} ${nouns[kind][length === 1 ? 0 : 1]}`;
  });
  return { title: `${needs.length} things need you: ${counts.join(', ')}`, path: '/' };
}
