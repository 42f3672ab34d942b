#!/usr/bin/env node
import { OperatorError } from '../platform/operator-error.js';
import { forTerminal } from './print.js';
import { createProgram } from './program.js';

try {
  await createProgram().parseAsync();
} catch (error) {
  console.error(error instanceof OperatorError ? forTerminal(error.message) : error);
  process.exitCode = 1;
}
