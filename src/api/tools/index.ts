import type { Request } from 'express';
import { z } from 'zod';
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

export function topicOfRequest(request: Request): string | undefined {
  return parseOrRefuse(toolHeaders, { [topicHeader]: request.get(topicHeader) })[topicHeader];
}
