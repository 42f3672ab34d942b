import './pages.css';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { Redirect, useLocation, useSearchParams } from 'wouter';
import { useLocationProperty } from 'wouter/use-browser-location';
import type { SignInProblem } from '../../client/index.js';
import { api, cache, describeError, forgetSignIn, root } from '../data/client.js';
import logo from '../logo.svg';
import { Loading } from '../parts/loaded.js';

const problems = new Map<string | null, string>(
  Object.entries({
    declined: 'The sign-in was cancelled in Linear.',
    expired: 'That took too long, or began in another browser. Try again.',
    outsider: 'Only active members of this Linear workspace can sign in. Ask an admin for a link.',
    removed: 'An admin removed your account. Ask them for a link.',
    unavailable: "Linear could not say who you are. Try again. If it goes on, the server's log has the cause.",
  } satisfies Record<SignInProblem, string>),
);

async function readMethods(): Promise<{ linearUrl: string | null }> {
  return (await fetch(`${root}/sign-in/methods`)).json() as Promise<{ linearUrl: string | null }>;
}

/** Takes a whole link, or only its code. */
async function redeem(link: string): Promise<void> {
  const response = await fetch(`${root}/sign-in/link`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ code: link.trim().split('#').at(-1)?.slice(0, 200) }),
  });
  if (!response.ok) throw new Error(((await response.json()) as { detail: string }).detail);
  forgetSignIn();
  cache.setQueryData(['me'], await api.me());
}

/** It stands in for whatever page was asked for, at that page's address, so signing in leads straight there. */
export function SignInPage({ isSignedIn }: { isSignedIn: boolean }): ReactNode {
  const [path, navigate] = useLocation();
  const code = useLocationProperty(() => (path === '/sign-in' ? location.hash : ''));
  const [search] = useSearchParams();
  const methods = useQuery({ queryKey: ['methods'], queryFn: readMethods });
  const signingIn = useMutation({ mutationFn: redeem });
  const follow = useEffectEvent(() =>
    signingIn.mutate(code, { onSettled: () => navigate('/sign-in', { replace: true }) }),
  );
  useEffect(() => (code ? follow() : undefined), [code]);

  if (code) return <Loading />;
  if (isSignedIn) return <Redirect to="/" replace />;
  const linearUrl = methods.data?.linearUrl;
  const problem = signingIn.error ? describeError(signingIn.error) : problems.get(search.get('problem'));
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
