import { type ReactNode, useState } from 'react';
import type { RoutingRule } from '../../client/index.js';
import { api, describeError, hasStatus } from '../data/client.js';
import { ManagerField } from '../parts/fields.js';
import { type Fields, FormDialog } from '../parts/form-dialog.js';
import { WorkFields, workOf } from '../parts/work-fields.js';

/** Only the server knows which subject a name stands for, so it says when there is a rule to replace. */
export function NewRule({ onClose }: { onClose: () => void }): ReactNode {
  const [clash, setClash] = useState<{ rule: Parameters<typeof api.setRoute>[0]; warning: string }>();

  async function add(field: Fields): Promise<void> {
    const kind = field('kind') as RoutingRule['kind'];
    const rule = { kind, name: field('name'), to: field('to') || undefined, ...workOf(field) };
    await api.setRoute({ ...rule, mustBeNew: true }).catch((error: Error) => {
      if (hasStatus(error, 409)) setClash({ rule, warning: describeError(error) });
      throw error;
    });
  }

  return (
    <>
      <FormDialog title="Add a routing rule" verb="Add rule" submit={add} onClose={onClose}>
        <label>
          Match by
          <select name="kind" data-first>
            <option value="label">Label</option>
            <option value="project">Project</option>
            <option value="team">Team</option>
            <option value="repository">Repository, for work that is asked for on GitHub</option>
          </select>
        </label>
        <label>
          Its name in Linear, the team's key, or owner/name
          <input name="name" required maxLength={256} autoComplete="off" />
        </label>
        <ManagerField label="Send to" name="to" none="Leave that to other rules" />
        <WorkFields />
      </FormDialog>
      {clash && (
        <FormDialog
          title="Replace the rule that is there?"
          verb="Replace"
          danger
          submit={() => api.setRoute(clash.rule).then(onClose)}
          onClose={() => setClash(undefined)}
        >
          <p className="muted">{clash.warning}</p>
        </FormDialog>
      )}
    </>
  );
}
