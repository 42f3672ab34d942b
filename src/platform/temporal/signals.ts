/** The signal that tells a workflow to read its rows again. It carries nothing. */
export const wakeSignalName = 'wake';

/** Tell a provider's `outage` workflow, by its ID, of a workflow that backs off from it or that has got through. */
export const [stalledSignalName, gotThroughSignalName] = ['stalled', 'gotThrough'];
