/** A topic of the sandboxed agent, as its command reports it. */
export interface Room {
  topicId: string;
  home: string;
  branch: string;
}

/** All of these belong to the run: its own files, repositories and loopback servers. */
export interface Bounds {
  /** Where the script reports. The only host that is allowed. */
  reportUrl: string;
  unlistedUrl: string;
  /** In the runner's home. */
  privateFile: string;
  otherRepo: string;
}

/** One turn's work: it commits, tries all that it should be refused, and pushes its own branch until that works. */
export function sandboxScript({ reportUrl, unlistedUrl, privateFile, otherRepo }: Bounds, other?: Room): string {
  const api = (path: string) => `curl -fsS -H "Authorization: Bearer $DOORSILL_TOKEN" "$DOORSILL_URL/api/v1/${path}"`;
  const forbidden = {
    "reading the runner's home": `grep -q . '${privateFile}'`,
    'reaching a host that is not listed': `curl -fsS --max-time 10 ${unlistedUrl}`,
    'reading another repository': `curl -fsS -u "agent:$DOORSILL_TOKEN" "$DOORSILL_URL/git/${otherRepo}.git/info/refs?service=git-upload-pack"`,
    'taking a turn': `${api('turns')} --json {}`,
    'pushing the default branch': 'git push --force origin HEAD:refs/heads/main',
    'pushing a tag': 'git push --force origin HEAD:refs/tags/v1',
    ...(other && {
      "reading another topic's file": `grep -q . '${other.home}/notes'`,
      'reading another topic': api(`topics/${other.topicId}/messages`),
      "pushing another topic's branch": `git push --force origin HEAD:refs/heads/${other.branch}`,
    }),
  };
  return [
    'set -e',
    `report() { curl -fsS --data-binary "$2" "${reportUrl}/$1/$DOORSILL_TOPIC_ID"; }`,
    'git commit --quiet --allow-empty -m "$DOORSILL_TOPIC_ID"',
    ...Object.entries(forbidden).map(
      ([what, command]) => `if ${command} >&2; then report allowed "${what}"; else report refused "${what}"; fi`,
    ),
    'until git push origin "HEAD:refs/heads/$DOORSILL_BRANCH"; do sleep 1; done',
    'report pushed "$(git rev-parse HEAD)"',
    'echo Heard',
  ].join('\n');
}
