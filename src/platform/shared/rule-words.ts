// Routing rules in words, for the API's refusals, the command line and the web app.

interface Rule {
  kind: string;
  name: string;
  to: string;
  repos?: string[];
  profile?: string;
}

export const ruleSubject = ({ kind, name }: Rule): string => `the ${kind} "${name}"`;

/** Follows "issues". */
export function ruleEffects({ to, repos, profile }: Rule): string {
  return [to && `go to ${to}`, repos && `are worked on in ${repos.join(', ')}`, profile && `get the profile ${profile}`]
    .filter(Boolean)
    .join(' and ');
}

export const describeRule = (rule: Rule): string =>
  `the rule for ${ruleSubject(rule)}, by which issues ${ruleEffects(rule)}`;
