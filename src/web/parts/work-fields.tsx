import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useId } from 'react';
import { isPattern } from '../../platform/shared/repositories.js';
import { api } from '../data/client.js';
import type { Fields } from './form-dialog.js';

/** Each is undefined if its field is empty. */
export function workOf(field: Fields): { repos?: string[]; profile?: string } {
  const repos = field('repos')
    .split(/[\s,]+/)
    .filter(Boolean);
  return { repos: repos.length > 0 ? repos : undefined, profile: field('profile') || undefined };
}

/** Suggests what the runners that are alive serve, and takes any other name too. */
export function WorkFields({ repos = [], profile }: { repos?: string[]; profile?: string | null }): ReactNode {
  const id = useId();
  const { data: runners = [] } = useQuery({ queryKey: ['runners'], queryFn: () => api.listRunners(), gcTime: 0 });
  const options = (names: string[]): ReactNode => [...new Set(names)].map((name) => <option key={name} value={name} />);
  return (
    <>
      <label>
        Repositories (optional)
        <input
          name="repos"
          list={`${id}-repos`}
          defaultValue={repos.join(', ')}
          placeholder="acme/shop, acme/api"
          autoComplete="off"
        />
      </label>
      <datalist id={`${id}-repos`}>
        {options(runners.flatMap((one) => one.repos ?? []).filter((name) => !isPattern(name)))}
      </datalist>
      <label>
        Profile (optional)
        <input
          name="profile"
          list={`${id}-profiles`}
          defaultValue={profile ?? ''}
          maxLength={64}
          placeholder="One from the runner's doorsill.yaml"
          autoComplete="off"
        />
      </label>
      <datalist id={`${id}-profiles`}>{options(runners.flatMap((one) => one.profiles ?? []))}</datalist>
    </>
  );
}
