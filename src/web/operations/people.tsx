import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { User } from '../../client/index.js';
import { api } from '../data/client.js';
import { ActionButton } from '../parts/action-button.js';
import { Avatar } from '../parts/avatar.js';
import { counted } from '../parts/badge.js';
import { HandleField } from '../parts/fields.js';
import { type Fields, FormDialog } from '../parts/form-dialog.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { useMe } from '../shell/me.js';
import { type Secret, SecretDialog } from './secret-dialog.js';

export function People(): ReactNode {
  const users = useQuery({ queryKey: ['accounts', 'users'], queryFn: () => api.listUsers() });
  const [isAdding, setAdding] = useState(false);
  const [secret, setSecret] = useState<Secret>();

  async function showLink(handle: string): Promise<void> {
    const advice = 'Whoever opens it first, within a day, is signed in as them.';
    setSecret({ title: `Sign-in link for @${handle}`, advice, value: await api.makeSignInLink(handle) });
  }

  async function add(field: Fields): Promise<void> {
    await showLink((await api.addUser({ handle: field('handle'), admin: field('role') === 'admin' })).handle);
  }

  const action = (
    <button className="button" onClick={() => setAdding(true)}>
      <Plus /> Add person
    </button>
  );
  return (
    <Section title="People" hint="Members read and write in every topic. Admins also have Operations." action={action}>
      <Loaded query={users}>
        {(all) => <Rows of={all}>{(user) => <Person {...user} showLink={showLink} />}</Rows>}
      </Loaded>
      {isAdding && (
        <FormDialog title="Add a person" verb="Add person" submit={add} onClose={() => setAdding(false)}>
          <HandleField example="alice" />
          <label>
            Role
            <select name="role">
              <option value="member">Member</option>
              <option value="admin">Admin</option>
            </select>
          </label>
        </FormDialog>
      )}
      {secret && !isAdding && <SecretDialog {...secret} onClose={() => setSecret(undefined)} />}
    </Section>
  );
}

function Person({ handle, admin, showLink }: User & { showLink: (handle: string) => Promise<void> }): ReactNode {
  const isMe = useMe().handle === handle;
  const { data = [] } = useQuery({ queryKey: ['accounts', 'sign-ins'], queryFn: () => api.listSignIns() });
  const browsers = data.filter(({ user }) => user === handle).length;
  const consequence = 'They are signed out, and cannot come back through Linear. Their messages stay.';
  return (
    <>
      <Avatar name={handle} />
      <div className="row-body">
        <span className="row-title">
          {handle} {isMe && <span className="tag">you</span>}
        </span>
        <small>
          {admin ? 'Admin' : 'Member'} ·{' '}
          {browsers > 0 ? `signed in on ${counted(browsers, 'browser')}` : 'not signed in'}
        </small>
      </div>
      <div className="row-actions">
        {!isMe && (
          <>
            {browsers > 0 && (
              <ActionButton
                className="button quiet"
                act={() => api.signOutUser(handle)}
                done={`@${handle} is signed out.`}
              >
                Sign out
              </ActionButton>
            )}
            <ActionButton className="button quiet" act={() => api.setAdmin(handle, !admin)}>
              {admin ? 'Make member' : 'Make admin'}
            </ActionButton>
            <ActionButton
              className="button quiet"
              act={() => api.removeUser(handle)}
              confirm={{ title: `Remove @${handle}?`, consequence, verb: 'Remove' }}
            >
              Remove
            </ActionButton>
          </>
        )}
        <ActionButton act={() => showLink(handle)}>New link</ActionButton>
      </div>
    </>
  );
}
