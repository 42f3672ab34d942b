import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';

const side = z.object({ ref: outsideText, repo: z.object({ id: z.unknown() }).nullish() });
const sides = z.object({ head: side, base: side });

export async function readHeadBranch(github: GitHub, repo: string, number: number): Promise<string | null> {
  const { data } = await github.request({ repo, path: `/repos/${repo}/pulls/${number}` });
  const { head, base } = parseAnswer(sides, data);
  return head.repo?.id === base.repo?.id ? head.ref : null;
}

export async function setBase(github: GitHub, repo: string, number: number, base: string): Promise<void> {
  await github.request({ repo, method: 'PATCH', path: `/repos/${repo}/pulls/${number}`, body: { base } });
}
