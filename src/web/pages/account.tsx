import { useQuery } from '@tanstack/react-query';
import { LogOut, MonitorSmartphone } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, forgetSignIn } from '../data/client.js';
import { NotificationSetting } from '../needs/notification-setting.js';
import { ActionButton } from '../parts/action-button.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { Ago, Day } from '../parts/time.js';
import { useMe } from '../shell/me.js';
import { Page } from '../shell/page.js';
import { applyTheme, chosenTheme, themes } from '../shell/theme.js';

async function signOut(): Promise<void> {
  const current = (await api.listSignIns()).find((signIn) => signIn.current);
  if (current) await api.revokeSignIn(current.id);
  forgetSignIn();
}

/** In this order, since each browser also claims to be those after it. */
function browserOf(userAgent: string): string {
  const browser = ['Edg', 'Firefox', 'Chrome', 'Safari'].find((name) => userAgent.includes(name)) ?? 'A browser';
  const system = ['iPhone', 'iPad', 'Android', 'Mac', 'Windows', 'Linux'].find((name) => userAgent.includes(name));
  return `${browser.replace('Edg', 'Edge')}${system ? ` on ${system}` : ''}`;
}

export function AccountPage(): ReactNode {
  const me = useMe();
  const [theme, setTheme] = useState(chosenTheme);
  const signIns = useQuery({ queryKey: ['accounts', 'sign-ins'], queryFn: () => api.listSignIns() });
  const leave = (
    <ActionButton act={signOut}>
      <LogOut /> Sign out
    </ActionButton>
  );
  return (
    <Page title="Account" actions={leave}>
      <Section title="Theme">
        <div className="segments">
          {themes.map((name) => (
            <button
              key={name}
              aria-pressed={name === theme}
              onClick={() => {
                applyTheme(name);
                setTheme(name);
              }}
            >
              {name}
            </button>
          ))}
        </div>
      </Section>
      <NotificationSetting />
      <Section title="Where you are signed in" hint={`As @${me.handle}, ${me.admin ? 'an admin' : 'a member'}.`}>
        <Loaded query={signIns}>
          {(all) => (
            <Rows of={all.filter(({ user }) => user === me.handle)}>
              {({ id, userAgent, method, createdAt, expiresAt, current }) => (
                <>
                  <MonitorSmartphone className="muted" />
                  <div className="row-body">
                    <span className="row-title">
                      {browserOf(userAgent)} {current && <span className="tag">this one</span>}
                    </span>
                    <small>
                      {method === 'linear' ? 'With Linear' : 'By a link'}, <Ago at={createdAt} />. Ends{' '}
                      <Day at={expiresAt} />.
                    </small>
                  </div>
                  {!current && (
                    <ActionButton act={() => api.revokeSignIn(id)} done="That browser is signed out.">
                      Revoke
                    </ActionButton>
                  )}
                </>
              )}
            </Rows>
          )}
        </Loaded>
      </Section>
    </Page>
  );
}
