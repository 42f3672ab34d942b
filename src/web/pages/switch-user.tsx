import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { Link, useLocation } from 'wouter';
import { describeError } from '../data/errors.js';
import { readLinkHolder, redeem } from '../data/sign-in.js';
import logo from '../logo.svg';
import { Loading } from '../parts/loaded.js';

/** For a link that is opened by someone who is signed in. Another person's link is not used until they agree. */
export function SwitchUser({ code, handle }: { code: string; handle: string | null }): ReactNode {
  const [, navigate] = useLocation();
  const holder = useQuery({ queryKey: ['link', code], queryFn: () => readLinkHolder(code), retry: false, gcTime: 0 });
  const switching = useMutation({ mutationFn: redeem, onSuccess: () => navigate('/', { replace: true }) });
  const { mutate, isIdle, isPending } = switching;
  const isOwn = holder.data?.handle === handle;
  useEffect(() => (isOwn && isIdle ? mutate(code) : undefined), [isOwn, isIdle, mutate, code]);

  const error = switching.error ?? holder.error;
  if (isPending || (!error && (isOwn || !holder.data))) return <Loading />;
  const other = holder.data?.handle ? `@${holder.data.handle}` : 'the first admin';
  return (
    <main className="sign-in">
      <img src={logo} alt="" width={44} height={44} />
      <h1>{error ? 'This link was not used' : `This link is for ${other}`}</h1>
      <p className="muted">
        You are signed in as @{handle}. {!error && 'The link works once, so if you use it, nobody else can.'}
      </p>
      {error && (
        <p className="cause" role="alert">
          {describeError(error)}
        </p>
      )}
      <Link href="/" replace className="button primary">
        Stay as @{handle}
      </Link>
      {!error && (
        <button className="button" onClick={() => mutate(code)}>
          Switch to {other}
        </button>
      )}
    </main>
  );
}
