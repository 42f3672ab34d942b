import { useQuery } from '@tanstack/react-query';
import { ArrowRight, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RoutingRule } from '../../client/index.js';
import { explainWork } from '../../platform/shared/work-words.js';
import { api, describeError } from '../data/client.js';
import { useAction } from '../data/use-action.js';
import { ActionButton } from '../parts/action-button.js';
import { ManagerField } from '../parts/fields.js';
import { type Fields, FormDialog } from '../parts/form-dialog.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { WorkFields, workOf } from '../parts/work-fields.js';
import { polled } from './tabs.js';

const add = (field: Fields): Promise<unknown> =>
  api.setRoute({
    kind: field('kind') as RoutingRule['kind'],
    name: field('name'),
    to: field('to') || undefined,
    ...workOf(field),
  });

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
        hint="An issue goes to the agent that owns it, else by the first rule that fits, else to the supervisor. Its repositories and its profile each come from the first rule that sets them."
        action={action}
      >
        <Loaded query={rules}>
          {(all) => (
            <Rows
              of={all}
              none="Add a rule to give a label's, project's, team's or repository's issues a Manager, repositories or a profile."
            >
              {({ id, kind, name, to, repos = [], profile }) => (
                <>
                  <p className="line row-rule">
                    <span className="tag">{kind}</span>
                    <strong>{name}</strong>
                    <ArrowRight className="muted" />
                    <span>
                      {[to && `@${to}`, ...repos, profile && `profile ${profile}`].filter(Boolean).join(' · ')}
                    </span>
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
      <Runners />
      {isAdding && (
        <FormDialog title="Add a routing rule" verb="Add rule" submit={add} onClose={() => setAdding(false)}>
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
        <input
          name="issue"
          required
          aria-label="Issue"
          placeholder="ENG-123, acme/shop#7 or a URL"
          autoComplete="off"
        />
        <button className="button">Explain</button>
      </form>
      <div role="status">
        {error && <p className="cause">{describeError(error)}</p>}
        {data && (
          <p>
            <strong>
              {data.placed ? 'It is with' : 'It would go to'} @{data.agent}.
            </strong>{' '}
            {data.reason} {explainWork(data)}
          </p>
        )}
      </div>
    </Section>
  );
}

function Runners(): ReactNode {
  const runners = useQuery({ queryKey: ['operations', 'runners'], queryFn: () => api.listRunners(), ...polled });
  return (
    <Section title="Runners" hint="Those that are alive, and what a rule can ask of each.">
      <Loaded query={runners}>
        {(all) => (
          <Rows
            of={all.map((runner) => ({ ...runner, id: `${runner.agent}/${runner.id}` }))}
            none="None is running. Start one with doorsill run."
          >
            {({ agent, name, repos, profiles }) => (
              <div className="row-body">
                <strong>
                  @{agent} {name && `on ${name}`}
                </strong>
                <small>
                  {repos ? repos.join(', ') || 'No repository' : 'It does not say what it serves'}
                  {profiles?.length ? ` · Profiles: ${profiles.join(', ')}` : ''}
                </small>
              </div>
            )}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
