import { log } from '@clack/prompts';

export interface AppForm {
  name: string;
  callbackUrl: string;
  /** Further parameters of the link, as Linear's app manifests name them. */
  parameters: [name: string, value: string][];
}

/** Prints a link to Linear's form for a new OAuth application, filled in. */
export function printFormLink(webUrl: string, publicUrl: string, { name, callbackUrl, parameters }: AppForm): void {
  const filledIn = new URLSearchParams([
    ['distribution', 'private'],
    ['developer.name', 'Doorsill'],
    ['oauth.client_name', name],
    ['oauth.client_uri', publicUrl],
    ['oauth.redirect_uris', callbackUrl],
    ['oauth.grant_types', 'authorization_code'],
    ...parameters,
  ]);
  log.step('As a Linear admin, open this link. It fills in the form for a new application.');
  // Bare, so that it can be copied whole.
  console.log(`\n${webUrl}/settings/api/applications/new?${filledIn.toString()}\n`);
}

/** A check for a value that is pasted from an app's page. */
export function oneWord(what: string): (text: string) => string {
  return (text) => {
    if (/^[\w.+/=-]{8,200}$/.test(text)) return text;
    throw new Error(`That is not a ${what}. Use the copy button beside it, on the app's page in Linear.`);
  };
}
