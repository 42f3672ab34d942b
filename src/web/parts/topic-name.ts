/** A session in Linear that has no issue names its topic by its UUID, which says nothing to a person. */
export function topicName(name: string): string {
  return name.replace(/^([0-9a-f]{4})[0-9a-f]{4}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?= \(\d+\)$|$)/, 'Linear session $1');
}
