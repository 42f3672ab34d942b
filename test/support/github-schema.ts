import { createRequire } from 'node:module';
import { buildClientSchema } from 'graphql';

// By its path, since the package's own entry point takes seconds to load.
const introspection = createRequire(import.meta.url)('../../node_modules/@octokit/graphql-schema/schema.json');

/** GitHub's published GraphQL schema. */
export const publishedSchema = buildClientSchema(introspection, { assumeValid: true });
