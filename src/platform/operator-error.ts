/** A failure that the person running Doorsill can mend. Its message names the cause and the fix. */
export class OperatorError extends Error {}
