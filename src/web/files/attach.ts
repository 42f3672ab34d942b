import { fileLimits, fileMarkdown, linkedFileIds, tooLarge, tooMany } from '../../platform/shared/files.js';
import { api, describeError } from '../data/client.js';
import type { Draft } from '../data/use-draft.js';

/** Uploads each file, and adds a link to it to the draft. Resolves with why any was left out. */
export function attach(draft: Draft, files: File[]): Promise<string[]> {
  return draft.holdWhile(async () => {
    const problems: string[] = [];
    for (const file of files) {
      try {
        if (file.size > fileLimits.bytes) throw new Error(tooLarge);
        if (linkedFileIds(draft.read()).length >= fileLimits.perMessage) throw new Error(tooMany);
        const link = fileMarkdown(await api.uploadFile(file.name, file));
        draft.setText(`${draft.read().replace(/(?<=[^\n])$/, '\n')}${link}\n`);
      } catch (error) {
        problems.push(`${file.name} was not attached. ${describeError(error as Error)}`);
      }
    }
    return problems;
  });
}
