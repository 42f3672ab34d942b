/** Why a topic has its repositories and its profile, for the command line and the web app. */
export function explainWork(work: {
  repos: string[];
  reposReason: string | null;
  profileReason: string | null;
}): string {
  const unchosen =
    work.repos.length > 0
      ? `No rule names a repository, so it has its runner's: ${work.repos.join(', ')}.`
      : 'No rule names a repository, so a runner with one uses it, and with several a person is asked.';
  return [work.reposReason ?? unchosen, work.profileReason].filter(Boolean).join(' ');
}
