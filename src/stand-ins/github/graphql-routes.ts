import { graphqlSync, type GraphQLError } from 'graphql';
import { z } from 'zod';
import { canSee, type Access, type Caller } from './access.js';
import { parseJson, type Routes } from './call.js';
import { typedError } from './graphql-basics.js';
import { mutations } from './graphql-mutations.js';
import { artifactNode } from './graphql-nodes.js';
import type { Json } from './records.js';
import { isPresent } from './references.js';
import { schema } from './schema.js';
import type { World } from './world.js';

const MAX_NODES = 100;

const graphqlRequest = z.object({
  query: z.string(),
  variables: z.record(z.string(), z.unknown()).nullish(),
  operationName: z.string().nullish(),
});

/** Every error comes with HTTP 200, a bad document's too, and beside whatever data could be had. */
export function graphqlRoutes(world: World, access: Access): Routes {
  return {
    'POST /graphql': ({ token, text }) => {
      const caller = access.caller(token);
      const { query, variables, operationName } = parseJson(text, graphqlRequest);
      const rootValue = {
        nodes: ({ ids }: { ids: string[] }) => nodes(world, caller, ids),
        ...mutations(world, caller),
      };
      const { data, errors } = graphqlSync({
        schema,
        source: query,
        variableValues: variables,
        operationName,
        rootValue,
      });
      return { body: { data, errors: errors?.map(errorShape) } };
    },
  };
}

function nodes(world: World, caller: Caller, ids: string[]): (Json | GraphQLError)[] {
  if (ids.length > MAX_NODES) {
    throw typedError(
      'ARGUMENT_LIMIT',
      `You may not provide more than ${MAX_NODES} node ids; you provided ${ids.length}.`,
    );
  }
  return ids.map((id) => {
    const artifact = world.nodes.get(id);
    if (artifact && isPresent(artifact) && canSee(caller, artifact.repository))
      return artifactNode(world, artifact, caller);
    return typedError('NOT_FOUND', `Could not resolve to a node with the global id of '${id}'.`);
  });
}

/** GitHub puts `type` beside the message, not under `extensions`. */
function errorShape({ extensions, path, locations, message }: GraphQLError): Json {
  return { type: extensions.type, path, locations, message };
}
