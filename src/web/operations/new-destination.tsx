import { type ReactNode, useState } from 'react';
import type { NoticeDestination } from '../../client/index.js';
import { api } from '../data/client.js';
import { type Fields, FormDialog } from '../parts/form-dialog.js';

type Kind = NoticeDestination['kind'];

export const kindNames: Record<Kind, string> = { slack: 'Slack', webhook: 'Signed webhook' };

const examples: Record<Kind, { url: string; name: string }> = {
  slack: { url: 'https://hooks.slack.com/services/…', name: '#agents' },
  webhook: { url: 'https://example.com/doorsill', name: 'Pager' },
};

interface Props {
  /** Slack has none. */
  onSecret: (secret: string | undefined) => void;
  onClose: () => void;
}

export function NewDestination({ onSecret, onClose }: Props): ReactNode {
  const [kind, setKind] = useState<Kind>('slack');
  async function add(field: Fields): Promise<void> {
    onSecret((await api.addNoticeDestination({ kind, url: field('url'), name: field('name') || undefined })).secret);
  }
  return (
    <FormDialog title="Add a destination" verb="Add destination" submit={add} onClose={onClose}>
      <label>
        Kind
        <select name="kind" value={kind} onChange={({ target }) => setKind(target.value as Kind)} data-first>
          {Object.entries(kindNames).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <label>
        URL
        <input name="url" type="url" required placeholder={examples[kind].url} autoComplete="off" spellCheck={false} />
        <small>{kind === 'slack' && 'Of an incoming webhook. '}It is a secret, and is not shown again.</small>
      </label>
      <label>
        Name
        <input name="name" maxLength={64} placeholder={examples[kind].name} autoComplete="off" />
        <small>Optional. It tells this one from the others.</small>
      </label>
    </FormDialog>
  );
}
