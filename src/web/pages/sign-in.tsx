import './pages.css';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { Redirect, useLocation, useSearchParams } from 'wouter';
import { useLocationProperty } from 'wouter/use-browser-location';
import type { SignInProblem } from '../../client/index.js';
import { describeError } from '../data/errors.js';
import { readMethods, redeem } from '../data/sign-in.js';
import logo from '../logo.svg';
import { Loading } from '../parts/loaded.js';
import { SwitchUser } from './switch-user.js';

const problems = new Map<string | null, string>(
  Object.entries({
    declined: 'The sign-in was cancelled in Linear.',
    expired: 'That took too long, or began in another browser. Try again.',
    outsider: 'Only active members of this Linear workspace can sign in. Ask an admin for a link.',
    removed: 'An admin removed your account. Ask them for a link.',
    unavailable: "Linear could not say who you are. Try again. If it goes on, the server's log has the cause.",
  } satisfies Record<SignInProblem, string>),
);

/** It stands in for whatever page was asked for, at that page's address, so signing in leads straight there. */
export function SignInPage({ me }: { me: { handle: string | null } | null }): ReactNode {
  const [path, navigate] = useLocation();
  const code = useLocationProperty(() => (path === '/sign-in' ? location.hash : ''));
  const [search] = useSearchParams();
  const methods = useQuery({ queryKey: ['methods'], queryFn: readMethods });
  const signingIn = useMutation({ mutationFn: redeem });
  // By who was signed in when the link was opened, since using it changes that.
  const [asked, setAsked] = useState<{ code: string; handle: string | null }>();
  const follow = useEffectEvent(() => {
    if (me) setAsked({ code, handle: me.handle });
    else signingIn.mutate(code, { onSettled: () => navigate('/sign-in', { replace: true }) });
  });
  useEffect(() => (code ? follow() : undefined), [code]);

  if (asked?.code === code) return <SwitchUser key={code} {...asked} />;
  if (code) return <Loading />;
  if (me) return <Redirect to="/" replace />;
  const linearUrl = methods.data?.linearUrl;
  const error = signingIn.error ?? methods.error;
  const problem = error ? describeError(error) : problems.get(search.get('problem'));
  return (
    <main className="sign-in">
      <img src={logo} alt="" width={44} height={44} />
      <h1>Sign in to Doorsill</h1>
      <p className="muted">
        {path.includes('/topics/') ? 'The conversation opens once you are in.' : 'Where your team and its agents talk.'}
      </p>
      {problem && (
        <p className="cause" role="alert">
          {problem}
        </p>
      )}
      {linearUrl && (
        <>
          <a className="button primary" href={`${linearUrl}?next=${encodeURIComponent(path)}`}>
            Sign in with Linear
          </a>
          <p className="divider">or</p>
        </>
      )}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          signingIn.mutate(new FormData(event.currentTarget).get('link') as string);
        }}
      >
        <input name="link" required aria-label="One-time link" placeholder="Paste a one-time link" autoComplete="off" />
        <button className="button">Continue</button>
      </form>
      <small>
        An admin makes one with <code>doorsill user link NAME</code>, and <code>doorsill start</code> prints the first.
      </small>
    </main>
  );
}
