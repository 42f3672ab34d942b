import { createHmac, randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';

type Body = { action?: string; repository?: object };
const published: { name: string; examples: Body[] }[] = createRequire(import.meta.url)('@octokit/webhooks-examples');

/** In a hundred, for the events that the App subscribes to. These shares are an estimate for repositories with CI. */
const shares: [event: string, actions: string[] | null, count: number][] = [
  ['check_run', ['created', 'completed'], 36],
  ['status', null, 14],
  ['check_suite', ['completed'], 10],
  ['push', null, 10],
  ['pull_request', null, 12],
  ['issue_comment', null, 7],
  ['pull_request_review', null, 4],
  ['pull_request_review_comment', null, 3],
  ['issues', null, 3],
  ['pull_request_review_thread', null, 1],
];

/** Signed copies of the payloads that GitHub publishes, each moved to one of many repositories. */
export function eventMix({
  repositories,
  webhooks,
  secret,
}: {
  repositories: number;
  webhooks: number;
  secret: string;
}) {
  const kinds = shares.flatMap(([event, actions, count]) => {
    const { examples } = published.find(({ name }) => name === event)!;
    const fitting = examples.filter(({ action = '' }) => actions?.includes(action) ?? true);
    return Array.from({ length: count }, () => ({ event, fitting }));
  });
  return Array.from({ length: webhooks }, (_, index) => {
    // The primes keep the kind of a webhook apart from its repository and from its place in the list.
    const { event, fitting } = kinds[(index * 37 + Math.floor(index / 97)) % kinds.length]!;
    const example = fitting[Math.floor(index / 7) % fitting.length]!;
    const name = `repo-${index % repositories}`;
    const home = { id: 700_000_000 + (index % repositories), name, full_name: `elsewhere/${name}` };
    const body = JSON.stringify({ ...example, repository: { ...example.repository, ...home } });
    const headers = {
      'Content-Type': 'application/json',
      'X-GitHub-Event': event,
      'X-GitHub-Delivery': randomUUID(),
      'X-Hub-Signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
    };
    return { headers, body };
  });
}
