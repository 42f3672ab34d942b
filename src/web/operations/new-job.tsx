import { type ReactNode, useId } from 'react';
import type { Job } from '../../client/index.js';
import { api } from '../data/client.js';
import { useHomeChannels } from '../data/queries.js';
import { AgentField } from '../parts/fields.js';
import { type Fields, FormDialog } from '../parts/form-dialog.js';

const add = (field: Fields): Promise<Job> =>
  api.addJob({
    name: field('name'),
    agent: field('agent'),
    cron: field('cron'),
    timeZone: field('timeZone'),
    text: field('text'),
  });

export function NewJob({ onClose }: { onClose: () => void }): ReactNode {
  const zones = useId();
  const ownZone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <FormDialog title="Add a job" verb="Add job" submit={add} onClose={onClose}>
      <label>
        Name
        <input name="name" required maxLength={64} placeholder="nightly-audit" autoComplete="off" data-first />
      </label>
      <AgentField label="Agent" name="agent" among={useHomeChannels()} />
      <label>
        Schedule
        <input name="cron" required maxLength={200} placeholder="0 3 * * 1-5" autoComplete="off" />
        <small>A cron line: minute, hour, day of month, month and day of week.</small>
      </label>
      <label>
        Time zone
        <input name="timeZone" required defaultValue={ownZone} list={zones} autoComplete="off" />
      </label>
      <datalist id={zones}>
        {Intl.supportedValuesOf('timeZone').map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
      <label>
        Task
        <textarea name="text" required rows={3} placeholder="What should the agent do each time?" />
      </label>
    </FormDialog>
  );
}
