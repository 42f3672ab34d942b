import type { Request } from 'express';
import { z } from 'zod';
import { type Account, tokenOpens } from '../../accounts/account.js';
import { noSuchTopic } from '../../conversations/topics.js';
import { parseOrRefuse } from '../../platform/fields.js';
import { ownId } from '../schemas.js';
import { readTools } from './read-tools.js';
import { subscriptionTools } from './subscription-tools.js';
import { type Tool, topicHeader } from './tool.js';
import { topicTools } from './topic-tools.js';
import { writeTools } from './write-tools.js';

export const tools: Tool[] = [...subscriptionTools, ...readTools, ...writeTools, ...topicTools];

export const toolHeaders = z.object({
  [topicHeader]: ownId.optional().describe('The topic of the conversation that the call comes from.'),
});

/** A topic token needs no header, and may name no other topic in one. */
export function topicOfRequest(request: Request, agent: Account): string | undefined {
  const named = parseOrRefuse(toolHeaders, { [topicHeader]: request.get(topicHeader) })[topicHeader];
  if (named && !tokenOpens(agent, named)) throw noSuchTopic(named);
  return named ?? agent.onlyTopicId;
}
