/** The signal that tells a workflow to read its rows again. It carries nothing. */
export const wakeSignalName = 'wake';
