import type { Request } from 'express';
import { z } from 'zod';
import { parseOrRefuse } from '../../domain/fields.js';
import { ownId } from '../schemas.js';
import { readTools } from './read-tools.js';
import { subscriptionTools } from './subscription-tools.js';
import { type Tool, topicHeader } from './tool.js';
import { topicTools } from './topic-tools.js';
import { writeTools } from './write-tools.js';

export const tools: Tool[] = [...subscriptionTools, ...readTools, ...writeTools, ...topicTools];

const headers = z.object({ [topicHeader]: ownId.optional() });

export function topicOfRequest(request: Request): string | undefined {
  return parseOrRefuse(headers, { [topicHeader]: request.get(topicHeader) })[topicHeader];
}

/** Models send null for what they leave out. */
export function withoutNulls(input: unknown): unknown {
  const isObject = typeof input === 'object' && input !== null && !Array.isArray(input);
  return isObject ? Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null)) : input;
}
