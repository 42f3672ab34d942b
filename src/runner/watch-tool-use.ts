import type { Turn } from '../client/index.js';
import type { RunnerLog } from './options.js';
import { Scope } from './scope.js';
import type { ServerLink } from './server-link.js';

/**
 * An agent that cannot reach its MCP server, or distrusts its folder, carries on with no error. Tell this of each
 * answered turn, and it warns once if the agent never listed the tools.
 */
export function watchToolUse(link: ServerLink, log: RunnerLog): (turn: Turn) => void {
  let looked = false;

  async function look({ topic }: Turn): Promise<void> {
    const { toolsListedAt } = await new Scope()
      .abortAfter(5000)
      .run((looking) => link.persist(looking, (api, signal) => api.getTopic(topic.id, signal)));
    if (toolsListedAt !== null) return;
    log.warn(
      { url: `${link.url}/mcp` },
      "The agent never listed Doorsill's tools. Check that it can reach this URL, and that it trusts its folder",
    );
  }

  return (turn) => {
    if (looked) return;
    looked = true;
    look(turn).catch(() => (looked = false));
  };
}
