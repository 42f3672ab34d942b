/** As a browser would: it submits the form, and follows GitHub back. Returns where it is sent last. */
export async function confirmOnGitHub(invitation: string): Promise<string | null> {
  const page = await (await fetch(invitation)).text();
  const [action, manifest] = [/action="(.*?)"/, /value="(.*?)"/].map((field) =>
    field.exec(page)![1]!.replaceAll('&quot;', '"'),
  );
  const post = await fetch(action!, {
    method: 'POST',
    body: new URLSearchParams({ manifest: manifest! }),
    redirect: 'manual',
  });
  return (await fetch(post.headers.get('location')!, { redirect: 'manual' })).headers.get('location');
}
