import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { messageOf, Refusal, Unavailable } from '../domain/failures.js';
import { outsideText } from '../domain/fields.js';
import { shorten } from '../domain/text.js';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';
import { checkRun, sha } from './shapes.js';

export interface CheckLog {
  name: string;
  result: string;
  summary?: string;
  annotations: string[];
  /** The end of the job's log. Null for a check that is not an Actions job, or whose log the App may not read. */
  log: string | null;
}

const limits = { annotations: 50, annotation: 1000, summary: 4000, log: 16_000 };
const text = outsideText.nullish();
const runWithOutput = checkRun.extend({
  head_sha: sha,
  output: z.object({ title: text, summary: text, text }).nullish(),
});
const annotations = z.array(
  z.object({ path: outsideText, start_line: z.number().nullish(), annotation_level: text, message: text }),
);

/** `vetCommit` throws if what ran on that commit is not to be shown. */
export async function readCheckLog(
  github: GitHub,
  repo: string,
  id: string,
  vetCommit: (sha: string) => Promise<void>,
): Promise<CheckLog> {
  const get = async (path: string): Promise<unknown> =>
    (await github.request({ repo, path: `/repos/${repo}${path}` })).data;
  const { name, status, conclusion, output, head_sha } = parseAnswer(runWithOutput, await get(`/check-runs/${id}`));
  await vetCommit(head_sha);
  const noted = parseAnswer(annotations, await get(`/check-runs/${id}/annotations?per_page=${limits.annotations}`));
  return {
    name,
    result: conclusion ?? status,
    summary:
      shorten([output?.title, output?.summary, output?.text].filter(Boolean).join('\n'), limits.summary) || undefined,
    annotations: noted.map(({ path, start_line, annotation_level, message }) =>
      shorten(`${path}:${start_line ?? ''} ${annotation_level}: ${message}`, limits.annotation),
    ),
    log: await readEndOfLog(github, repo, id).catch((error: unknown) => {
      if (error instanceof Refusal) return null;
      throw new Unavailable(`The job's log could not be read: ${messageOf(error)}`);
    }),
  };
}

/** A log can be gigabytes, so only its end is ever held. */
async function readEndOfLog(github: GitHub, repo: string, id: string): Promise<string> {
  const { data } = await github.request({ repo, path: `/repos/${repo}/actions/jobs/${id}/logs`, stream: true });
  let end = '';
  for await (const chunk of (data as ReadableStream<Uint8Array>).pipeThrough(new TextDecoderStream())) {
    end = (end + chunk).slice(-4 * limits.log);
  }
  const plain = stripVTControlCharacters(end).replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /gm, '');
  return outsideText.parse(plain.length > limits.log ? `…${plain.slice(-limits.log)}` : plain);
}
