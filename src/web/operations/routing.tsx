import { skipToken, useQuery } from '@tanstack/react-query';
import { ArrowRight, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RoutingRule } from '../../client/index.js';
import { explainWork } from '../../platform/shared/work-words.js';
import { api, describeError } from '../data/client.js';
import { ActionButton } from '../parts/action-button.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { Sentence } from '../text/sentence.js';
import { NewRule } from './new-rule.js';
import { rulesQuery } from './rules-query.js';
import { polled } from './tabs.js';

export function Routing(): ReactNode {
  const rules = useQuery(rulesQuery);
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
      <Explain rules={rules.data} />
      <Runners />
      {isAdding && <NewRule onClose={() => setAdding(false)} />}
    </>
  );
}

/** An answer holds only for the rules that it was given under, so it is asked for again when they change. */
function Explain({ rules }: { rules: RoutingRule[] | undefined }): ReactNode {
  const [asked, ask] = useState<{ issue: string; at: number }>();
  const { data, error } = useQuery({
    queryKey: ['explanation', asked, rules],
    queryFn: asked ? () => api.explainRoute(asked.issue) : skipToken,
    retry: false,
    gcTime: 0,
  });
  return (
    <Section title="Try an issue" hint="See why it went where it did, or where it would go.">
      <form
        className="filters"
        onSubmit={(event) => {
          event.preventDefault();
          ask({ issue: new FormData(event.currentTarget).get('issue') as string, at: event.timeStamp });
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
        {error && (
          <p className="cause">
            <Sentence text={describeError(error)} />
          </p>
        )}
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
            none={<Sentence text="None is running. Start one with `doorsill run`." />}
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
