/** A value on its way through Temporal: itself when small, else the ticket to a copy in Postgres. */
export type Checked<Value> = { inline: Value } | { claimCheck: string };
