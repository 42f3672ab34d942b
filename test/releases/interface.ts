import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { openApiDocument } from '../../src/api/openapi.js';
import { tools } from '../../src/api/tools/index.js';
import * as client from '../../src/client/index.js';
import { packageFile } from '../../src/platform/package-file.js';
import { clientSettings, serverSettings } from '../../src/platform/settings/variables.js';
import { commands } from '../support/commands.js';

export type Interface = ReturnType<typeof currentInterface>;

const asInput = (schema: z.ZodType) => z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
export const plainSettings = serverSettings.extend(clientSettings.shape);
export const secretSettings = [
  ...new Set(
    readFileSync(packageFile('src/platform/settings/config.ts'), 'utf8').match(/(?<=(?:secret|token)\(env, ')\w+/g),
  ),
];

function methodsOf(prototype: object): string[] {
  return prototype === Object.prototype
    ? []
    : [...Object.getOwnPropertyNames(prototype), ...methodsOf(Object.getPrototypeOf(prototype))];
}

/** All that a program can be written against. */
export function currentInterface() {
  return {
    openapi: openApiDocument(),
    tools: Object.fromEntries(tools.map(({ name, input }) => [name, asInput(input)])),
    settings: asInput(plainSettings),
    names: [
      ...secretSettings.map((name) => `secret ${name}`),
      ...commands().flatMap(([path, { options }]) =>
        ['', ...options.map(({ long }) => long)].map((flag) => `doorsill ${path} ${flag}`.trim()),
      ),
      ...new Set(
        [...Object.keys(client), ...methodsOf(client.DoorsillClient.prototype)].map((name) => `client ${name}`),
      ),
    ],
  };
}
