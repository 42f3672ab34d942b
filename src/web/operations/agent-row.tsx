import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { RosterEntry } from '../../client/index.js';
import { ruleSubject } from '../../platform/shared/rule-words.js';
import { api } from '../data/client.js';
import { useHomeChannels } from '../data/queries.js';
import { ActionButton } from '../parts/action-button.js';
import { agentPlace } from '../parts/agent-place.js';
import { Avatar } from '../parts/avatar.js';
import { counted } from '../parts/badge.js';
import { FormDialog } from '../parts/form-dialog.js';
import { AgentSpending } from '../usage/agent-spending.js';
import { AgentBudgetButton } from '../usage/budget-buttons.js';
import { WaitCard } from '../waits/wait-card.js';
import { rulesQuery } from './rules-query.js';

export type ShowToken = (holder: { handle: string; token: string }) => void;

export function AgentRow({ agent, showToken }: { agent: RosterEntry; showToken: ShowToken }): ReactNode {
  const { handle, parent, limits, inbox, homeChannelId, waiting, openTurns } = agent;
  const status = useHomeChannels().find(({ id }) => id === homeChannelId)?.agent.status;
  const facts = [
    agentPlace(agent),
    // An admin who drains an agent needs to see when its last turn has ended.
    waiting ? (openTurns > 0 ? `finishing ${counted(openTurns, 'turn')}` : 'no turn is running') : status,
    inbox.pending > 0 && `${inbox.pending} queued`,
    inbox.parked > 0 && `${inbox.parked} parked`,
    limits && `limited to ${limits.join(', ') || 'nothing'}`,
  ];
  const rotating = {
    title: `Replace the token of @${handle}?`,
    consequence: 'The old one stops working at once.',
    verb: 'Replace',
  };
  const rules = (useQuery(rulesQuery).data ?? []).filter(({ to }) => to === handle).map(ruleSubject);
  const removing = {
    title: `Remove @${handle}?`,
    consequence:
      `Its topics, work, jobs and agents pass to @${parent}.` +
      (rules.length > 0
        ? ` The routing rules for ${new Intl.ListFormat('en').format(rules)} will name @${parent} too.`
        : ''),
    verb: 'Remove',
  };
  return (
    <>
      <Avatar name={handle} isAgent status={waiting ? 'waiting' : status} />
      <div className="row-body">
        <Link href={`/channels/${homeChannelId}`} className="row-title">
          {handle}
        </Link>
        <small>{facts.filter(Boolean).join(' · ')}</small>
        <AgentSpending agent={agent} />
      </div>
      <div className="row-actions">
        {parent && (
          <ActionButton
            className="button quiet"
            act={() => api.removeAgent(handle)}
            confirm={removing}
            done={`Removed @${handle}.`}
          >
            Remove
          </ActionButton>
        )}
        {waiting?.kind !== 'paused' && <PauseButton agent={handle} />}
        <AgentBudgetButton agent={handle}>Budgets</AgentBudgetButton>
        <ActionButton act={() => api.rotateToken(handle).then(showToken)} confirm={rotating}>
          New token
        </ActionButton>
      </div>
      {waiting && <WaitCard waiting={waiting} agent={handle} />}
    </>
  );
}

function PauseButton({ agent }: { agent: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button className="button" onClick={() => setOpen(true)}>
        Pause
      </button>
      {isOpen && (
        <FormDialog
          title={`Pause @${agent}`}
          verb="Pause"
          done={`Paused @${agent}.`}
          submit={(field) => api.pauseAgent(agent, field('reason') || undefined)}
          onClose={() => setOpen(false)}
        >
          <p className="muted">Its running turns finish. All its other work waits until you resume it.</p>
          <label>
            Reason (optional)
            <input name="reason" maxLength={500} autoComplete="off" data-first />
            <small>People see it here and in Linear.</small>
          </label>
        </FormDialog>
      )}
    </>
  );
}
