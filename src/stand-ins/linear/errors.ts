import { GraphQLError } from 'graphql';
import { z } from 'zod';

// The SDK classes an error by `extensions.type`, and shows `userPresentableMessage` in place of `message`.
function linearError(type: string, code: string, message: string, userPresentableMessage: string): GraphQLError {
  return new GraphQLError(message, { extensions: { type, code, userError: true, userPresentableMessage } });
}

export function invalidInput(message: string, userPresentableMessage: string): GraphQLError {
  return linearError('invalid input', 'INPUT_ERROR', message, userPresentableMessage);
}

export function invalidArgument(reason: string): GraphQLError {
  return linearError('invalid input', 'INVALID_INPUT', 'Argument Validation Error', reason);
}

export function invalidDocument({ message }: { message: string }): GraphQLError {
  return linearError('graphql error', 'GRAPHQL_VALIDATION_FAILED', message, message);
}

export function notAuthenticated(): GraphQLError {
  const advice = 'You need to authenticate to access this operation.';
  return linearError('authentication error', 'AUTHENTICATION_ERROR', 'Authentication required', advice);
}

export function rateLimited(): GraphQLError {
  const advice = 'Rate limit exceeded. Only 5000 requests are allowed per 1 hour.';
  return linearError('ratelimited', 'RATELIMITED', 'Rate limit exceeded', advice);
}

export function tooComplex(points: number, limit: number): GraphQLError {
  return invalidInput(
    'Query too complex',
    `The query is too complex. Complexity: ${points}. Maximum allowed complexity: ${limit}.`,
  );
}

/** What a repeat of the caller's own ID gets. */
export function conflict(type: string, id: string): GraphQLError {
  return invalidInput(`conflict on insert of ${type}`, `Entity ${type} with id ${id} already exists.`);
}

/** A missing entity is an error in Linear, never a null. */
export function found<Entity>(type: string, entity: Entity | undefined): Entity {
  if (entity === undefined) throw invalidInput(`Entity not found: ${type}`, `Could not find referenced ${type}.`);
  return entity;
}

/** Checks what GraphQL's types cannot, and refuses as Linear does. */
export function validated<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw invalidArgument(z.prettifyError(parsed.error));
  return parsed.data;
}
