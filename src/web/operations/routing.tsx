import { useQuery } from '@tanstack/react-query';
import { ArrowRight, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RoutingRule } from '../../client/index.js';
import { api, describeError } from '../data/client.js';
import { useAction } from '../data/use-action.js';
import { ActionButton } from '../parts/action-button.js';
import { ManagerField } from '../parts/fields.js';
import { type Fields, FormDialog } from '../parts/form-dialog.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { polled } from './tabs.js';

const add = (field: Fields): Promise<unknown> =>
  api.setRoute({ kind: field('kind') as RoutingRule['kind'], name: field('name'), to: field('to') });

export function Routing(): ReactNode {
  const rules = useQuery({ queryKey: ['operations', 'routes'], queryFn: () => api.listRoutes(), ...polled });
  const [isAdding, setAdding] = useState(false);
  const action = (
    <button className="button" onClick={() => setAdding(true)}>
      <Plus /> Add rule
    </button>
  );
  return (
    <>
      <Section
        title="Routing rules"
        hint="An issue goes to the agent that owns it, else by the first rule that fits, else to the supervisor."
        action={action}
      >
        <Loaded query={rules}>
          {(all) => (
            <Rows of={all} none="Add a rule to send a label's, project's or team's issues straight to a Manager.">
              {({ id, kind, name, to }) => (
                <>
                  <p className="line row-rule">
                    <span className="tag">{kind}</span>
                    <strong>{name}</strong>
                    <ArrowRight className="muted" />@{to}
                  </p>
                  <ActionButton className="button quiet" act={() => api.removeRoute(id)} done="The rule is removed.">
                    Remove
                  </ActionButton>
                </>
              )}
            </Rows>
          )}
        </Loaded>
      </Section>
      <Explain />
      {isAdding && (
        <FormDialog title="Add a routing rule" verb="Add rule" submit={add} onClose={() => setAdding(false)}>
          <label>
            Match by
            <select name="kind" data-first>
              <option value="label">Label</option>
              <option value="project">Project</option>
              <option value="team">Team</option>
            </select>
          </label>
          <label>
            Its name in Linear, or the team's key
            <input name="name" required maxLength={256} autoComplete="off" />
          </label>
          <ManagerField label="Send to" name="to" />
        </FormDialog>
      )}
    </>
  );
}

function Explain(): ReactNode {
  const { data, error, mutate } = useAction((issue: string) => api.explainRoute(issue), { showsError: true });
  return (
    <Section title="Try an issue" hint="See why it went where it did, or where it would go.">
      <form
        className="filters"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(new FormData(event.currentTarget).get('issue') as string);
        }}
      >
        <input name="issue" required aria-label="Issue" placeholder="ENG-123 or its URL" autoComplete="off" />
        <button className="button">Explain</button>
      </form>
      <div role="status">
        {error && <p className="cause">{describeError(error)}</p>}
        {data && (
          <p>
            <strong>
              {data.placed ? 'It is with' : 'It would go to'} @{data.agent}.
            </strong>{' '}
            {data.reason}
          </p>
        )}
      </div>
    </Section>
  );
}
