import { failing, inline } from '../../test/support/forge-subjects.js';
import { accepted } from '../timings.js';
import type { Probe, Probes } from './probe.js';
import { type Scene, unique } from './scene.js';
import { newPull } from './turn-probes.js';

/** Each tool's input, for a call from the long topic. MCP runs the same code as the route. */
const inputs: Record<string, (scene: Scene) => object | Promise<object>> = {
  list_agents: () => ({}),
  list_subscriptions: () => ({}),
  read_topic: () => ({}),
  post_message: () => ({ text: unique() }),
  ask: () => ({ questions: [{ text: unique() }] }),
  remind: () => ({ text: unique(), inMinutes: 600 }),
  add_repository: ({ pull }) => ({ repo: pull.repo }),
  read_artifact: ({ pull }) => ({ repo: pull.url }),
  subscribe: (scene) => ({ repo: newPull(scene).url }),
  subscribe_container: ({ pull }) => ({ repo: pull.repo, kind: 'issue' }),
  link_pull_request: (scene) => ({ repo: newPull(scene).url }),
  unsubscribe: async (scene) => ({
    subscriptionId: (await scene.lead.useTool('subscribe', { repo: newPull(scene).url }, scene.longTopicId)).id,
  }),
  create_issue: ({ pull }) => ({ repo: pull.repo, title: unique() }),
  create_comment: ({ pull }) => ({ repo: pull.url, body: unique() }),
  create_review: ({ pull }) => ({ repo: pull.url, verdict: 'comment', body: unique() }),
  create_pull_request({ deployment, pull }) {
    const head = unique();
    deployment.github.pushBranch(pull.repo, head);
    return { repo: pull.repo, head, title: head };
  },
  async read_check_log(scene) {
    const pull = newPull(scene);
    scene.deployment.github.runChecks(pull, [failing('unit')]);
    const { checks } = await scene.lead.useTool<{ checks: { checks: { id: string }[] } }>('read_artifact', {
      repo: pull.url,
    });
    return { repo: pull.repo, checkId: checks.checks[0]!.id };
  },
  async resolve_thread({ deployment, lead, pull }) {
    deployment.github.review(pull, { comments: [inline('Why?')] });
    const read = await lead.useTool<{ unresolvedThreads: { id: string }[] }>('read_artifact', { repo: pull.url });
    const thread = read.unresolvedThreads[0]!.id;
    await lead.useTool('create_comment', { repo: pull.url, body: 'So.', replyTo: thread });
    return { repo: pull.url, thread };
  },
};

export const toolProbes: Probes = {
  ...Object.fromEntries(
    Object.entries(inputs).map(([name, input]) => [
      `POST /tools/${name}`,
      async (scene: Scene): Promise<Probe> => ({
        as: scene.lead,
        topicId: scene.longTopicId,
        body: await input(scene),
      }),
    ]),
  ),
  'POST /tools/handoff': async ({ busy, newTopic }) => ({ as: busy, topicId: await newTopic(), body: { to: 'third' } }),
  async 'POST /tools/propose_epic'({ deployment: { linear, temporal }, lead }) {
    const parent = linear.createIssue();
    linear.createIssue({ parent });
    const webhook = linear.delegate(parent);
    await accepted(linear.deliver(webhook));
    await temporal.workflow.getHandle(webhook.deliveryId).result();
    return { as: lead, topicId: (await lead.listTopics({ name: parent.identifier }))[0]!.id, body: {} };
  },
};
