/** As much of a browser as signing in needs: it keeps cookies, says where a request comes from, and follows nothing. */
export class Visitor {
  readonly cookies = new Map<string, string>();

  constructor(readonly url: string) {}

  /** `route` is such as `GET /api/v1/me`. */
  async send(route: string, body?: object, from: object = { 'Sec-Fetch-Site': 'same-origin' }): Promise<Response> {
    const [method, path] = route.split(' ');
    const Cookie = Array.from(this.cookies, (pair) => pair.join('=')).join('; ');
    const response = await fetch(this.url + path, {
      method,
      redirect: 'manual',
      headers: { Cookie, 'Content-Type': 'application/json', ...from },
      body: JSON.stringify(body),
    });
    for (const line of response.headers.getSetCookie())
      this.cookies.set(...(line.split(/[=;]/, 2) as [string, string]));
    return response;
  }

  follow(link: string): Promise<Response> {
    return this.send('POST /sign-in/link', { code: new URL(link).hash.slice(1) });
  }

  /** Goes to the Linear stand-in and consents. Returns the callback that it is sent back to. */
  async consent(form: Record<string, string>, next = '/'): Promise<string> {
    const out = await this.send(`GET /sign-in/linear?next=${encodeURIComponent(next)}`);
    const body = new URLSearchParams({ name: 'Alice', membership: 'member', ...form });
    const back = await fetch(out.headers.get('Location')!, { method: 'POST', body, redirect: 'manual' });
    const { pathname, search } = new URL(back.headers.get('Location')!);
    return `GET ${pathname}${search}`;
  }

  /** Returns where it ends up. */
  async signInWithLinear(form: Record<string, string>, next?: string): Promise<string | null> {
    return (await this.send(await this.consent(form, next))).headers.get('Location');
  }

  async me(): Promise<{ handle: string; admin: boolean } | undefined> {
    const response = await this.send('GET /api/v1/me');
    return response.ok ? response.json() : undefined;
  }
}
