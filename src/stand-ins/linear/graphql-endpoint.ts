import {
  executeSync,
  extendSchema,
  getOperationAST,
  getVariableValues,
  GraphQLError,
  Kind,
  parse,
  validate,
  type DocumentNode,
} from 'graphql';
import { z } from 'zod';
import type { Budget } from './budget.js';
import type { Answer, Call } from './call.js';
import { complexity, MAX_COMPLEXITY } from './complexity.js';
import { invalidDocument, notAuthenticated, rateLimited, tooComplex } from './errors.js';
import { schema } from './schema.js';

const graphqlRequest = z.object({
  query: z.string(),
  variables: z.record(z.string(), z.unknown()).nullish(),
  operationName: z.string().nullish(),
});

interface CheckedDocument {
  document?: DocumentNode;
  errors: readonly GraphQLError[];
}

/** Runs GraphQL against the schema. A bad document gets HTTP 400; a resolver's refusal gets HTTP 200. */
export class GraphqlEndpoint {
  // Validation costs more than all the rest of a request, and clients repeat a few documents.
  readonly #documents = new Map<string, CheckedDocument>();
  readonly #rootValue: object;
  readonly #budget: Budget;
  #schema = schema;

  constructor(resolvers: object, budget: Budget) {
    this.#budget = budget;
    this.#rootValue = resolvers;
  }

  extendSchema(definitions: string): void {
    this.#schema = extendSchema(this.#schema, parse(definitions));
    this.#documents.clear();
  }

  read(body: unknown, authenticated: boolean): Call {
    const { query, variables, operationName } = graphqlRequest.safeParse(body).data ?? { query: '' };
    const { document, errors } = this.#documents.get(query) ?? this.#check(query);
    const operation = document && getOperationAST(document, operationName);
    const rootFields = operation?.selectionSet.selections.filter((selection) => selection.kind === Kind.FIELD);

    return {
      kind: operation?.operation === 'mutation' ? 'mutation' : 'query',
      operations: rootFields?.map((field) => field.name.value) ?? [],
      headers: () => this.#budget.headers(),
      apply: (contextValue) => {
        if (!authenticated) return { status: 401, body: { errors: [notAuthenticated()] } };
        if (!this.#budget.spend('requests', 1)) return overBudget();
        if (errors.length > 0) return badDocument(errors);
        if (!operation) return badDocument([{ message: 'Name one operation of the document.' }]);
        const values = getVariableValues(this.#schema, operation.variableDefinitions ?? [], variables ?? {});
        if (values.errors) return badDocument(values.errors);
        const points = complexity(document, operation, values.coerced);
        if (points > MAX_COMPLEXITY) return { status: 400, body: { errors: [tooComplex(points, MAX_COMPLEXITY)] } };
        if (!this.#budget.spend('complexity', points)) return overBudget();

        const rootValue = this.#rootValue;
        const result = executeSync({
          schema: this.#schema,
          document,
          operationName,
          rootValue,
          contextValue,
          variableValues: variables,
        });
        return { status: 200, headers: { 'X-Complexity': points }, body: result };
      },
    };
  }

  #check(query: string): CheckedDocument {
    try {
      const document = parse(query);
      const checked = { document, errors: validate(this.#schema, document) };
      this.#documents.set(query, checked);
      return checked;
    } catch (error) {
      if (error instanceof GraphQLError) return { errors: [error] };
      throw error;
    }
  }
}

function overBudget(): Answer {
  return { status: 400, body: { errors: [rateLimited()] } };
}

function badDocument(errors: readonly { message: string }[]): Answer {
  return { status: 400, body: { errors: errors.map(invalidDocument) } };
}
