import { log } from '@clack/prompts';
import type { SetupFlags } from '../operations/setup/flags.js';
import { ask } from '../operations/setup/interview.js';
import type { SavedSettings } from '../operations/setup/saved-settings.js';
import { loadConfig } from '../platform/settings/config.js';
import { isLoopback } from '../platform/settings/variables.js';
import { signInCallbackUrl } from '../providers/linear/sign-in-check.js';

export async function setUpPublicUrl(flags: SetupFlags, settings: SavedSettings): Promise<string> {
  const { port, linear, github } = settings.config;
  const known = settings.all.DOORSILL_PUBLIC_URL;
  if (!flags.publicUrl && !known) {
    log.message(
      `Linear and GitHub send webhooks, so Doorsill needs a public https address that leads to port ${port}.
If this machine has none, open a tunnel in another terminal and leave it running:

  cloudflared tunnel --url http://127.0.0.1:${port}
  ngrok http ${port}
  tailscale funnel ${port}

Choose one whose address lasts: when it changes, each app has to be told.`,
    );
  }

  const question = { message: 'Public URL', flag: '--public-url', given: flags.publicUrl, known };
  const publicUrl = await ask(question, (text) => {
    const url = loadConfig({ DOORSILL_PUBLIC_URL: text }).publicUrl;
    if (!url) throw new Error('Give an address, such as https://doorsill.example.com.');
    if (flags.linear && !isLoopback(linear.apiUrl) && (isLoopback(url) || !url.startsWith('https:')))
      throw new Error('Linear sends webhooks only to a public https address. Use a tunnel.');
    if (flags.github && !isLoopback(github.apiUrl) && isLoopback(url))
      throw new Error('GitHub cannot reach this machine at that address. Use a tunnel.');
    return url;
  });
  await settings.save({ DOORSILL_PUBLIC_URL: publicUrl });
  log.success(`The public URL is ${publicUrl}`);
  if (known && known.replace(/\/+$/, '') !== publicUrl) {
    log.warn(
      `Change the webhook URLs too: ${publicUrl}/webhooks in Linear, and ${publicUrl}/webhooks/github on GitHub.`,
    );
    if (settings.all.LINEAR_SIGN_IN_CLIENT_ID)
      log.warn(`Change the callback URL of Linear's sign-in app to ${signInCallbackUrl(publicUrl)}`);
  }
  return publicUrl;
}
