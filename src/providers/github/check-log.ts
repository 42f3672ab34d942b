import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { messageOf, Refusal } from '../../platform/failures.js';
import { outsideText } from '../../platform/fields.js';
import { shorten } from '../../platform/text.js';
import type { CheckLog } from '../code-host.js';
import { parseAnswer } from './answer.js';
import type { GitHub, GitHubAnswer } from './client.js';
import { checkRun, sha } from './shapes.js';

const limits = { annotations: 50, annotation: 1000, summary: 4000, log: 16_000 };
/** With room for the timestamps and colours that are taken out. */
const rawLogLimit = 4 * limits.log;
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
    log: await readEndOfLog(github, repo, id),
  };
}

/** A log can be gigabytes, so only its end is ever held. If it breaks off, what came is followed by the cause. */
async function readEndOfLog(github: GitHub, repo: string, id: string): Promise<string | null> {
  let end = '';
  try {
    for await (const chunk of await openNearEnd(github, repo, id)) end = (end + chunk).slice(-rawLogLimit);
  } catch (error) {
    if (error instanceof Refusal) return null;
    end += `\n[The log could not be read to its end. Another call may get further. Cause: ${messageOf(error)}]`;
  }
  const plain = stripVTControlCharacters(end).replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /gm, '');
  return outsideText.parse(plain.length > limits.log ? `…${plain.slice(-limits.log)}` : plain);
}

/** Not every store takes a range that counts from the end, so a long log is asked for again once its size is known. */
async function openNearEnd(github: GitHub, repo: string, id: string): Promise<ReadableStream<string>> {
  const request = { repo, path: `/repos/${repo}/actions/jobs/${id}/logs`, stream: true };
  const bytesOf = ({ data }: GitHubAnswer) => data as ReadableStream<Uint8Array>;
  let answer = await github.request(request);
  const fromByte = Number(answer.headers['content-length']) - rawLogLimit;
  // Part of a compressed body cannot be unpacked.
  if (fromByte > 0 && !answer.headers['content-encoding']) {
    await bytesOf(answer).cancel();
    answer = await github.request({ ...request, fromByte });
  }
  return bytesOf(answer).pipeThrough(new TextDecoderStream());
}
