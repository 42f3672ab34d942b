import { finished } from 'node:stream/promises';
import type { Request, Response } from 'express';
import { messageOf, Refusal, Unavailable } from '../../platform/failures.js';
import { gitHostOf } from '../../providers/forges.js';
import { addCommits, type SendPack } from '../../writes/gateway/add-commits.js';
import { encodeCommands, type PushCommands, readCommands } from '../../writes/gateway/commands.js';
import { PacketReader } from '../../writes/gateway/packets.js';
import { aboutRights, isVisited, type RefOutcome, refusalOf } from '../../writes/gateway/push.js';
import { beginPush, endPush } from '../../writes/gateway/pushes.js';
import { type Reach, readPushRights } from '../../writes/gateway/reach.js';
import { asksForReport, readReport, ownReport, reportEnding } from '../../writes/gateway/report.js';
import type { ApiDependencies } from '../dependencies.js';
import { HostRefused, sendToRemote } from './upstream.js';

const resultType = 'application/x-git-receive-pack-result';

/** Judges a push by its commands before any byte goes on, then streams its pack to the host. */
export async function receivePack(
  api: ApiDependencies,
  reach: Reach,
  request: Request,
  response: Response,
): Promise<void> {
  if (request.get('Content-Encoding'))
    throw new Refusal('invalid', 'A push is taken only as git sends it, with no Content-Encoding.');
  const chunks = request.iterator({ destroyOnReturn: false });
  const reader = new PacketReader(chunks);
  const commands = await readCommands(reader).finally(() => chunks.return?.());
  // Before a large push, git sends an empty one to try its credentials.
  if (commands.updates.length === 0) return void response.setHeader('Content-Type', resultType).end();
  if (!asksForReport(commands))
    throw new Refusal('invalid', 'A push must ask for report-status, so that it can be recorded.');

  const { db, log, forges } = api;
  const rights = await readPushRights(db, reach);
  const id = await beginPush(db, reach, commands.updates);
  async function record(outcomes: RefOutcome[]): Promise<void> {
    const about = {
      topicId: reach.topicId,
      repo: reach.repo,
      pushId: id,
      states: [...new Set(outcomes.map(({ state }) => state))],
    };
    log.info(about, 'Push ended');
    // The caller must still learn the verdict, and the row says that it is unconfirmed.
    await endPush(db, reach, id, outcomes).catch((error: unknown) =>
      log.error({ ...about, err: error }, "A push's outcome was not recorded"),
    );
  }
  /** Git prints why a push failed only from a report, which it reads only when it has sent all of its pack. */
  async function answer(outcomes: RefOutcome[], advice: string[]): Promise<void> {
    await record(outcomes);
    await finished(request.unpipe().resume());
    response.end(Buffer.concat([ownReport(commands, outcomes), reportEnding(commands, advice)]));
  }

  response.setHeader('Content-Type', resultType);
  const refusal = refusalOf(commands.updates, rights);
  if (refusal) return answer(refusal, [aboutRights(rights)]);

  const send: SendPack = (sent, passOn) => forward(reach, sent, reader.leftOver, request, passOn);
  const isToVisited = commands.updates.some((update) => isVisited(update, rights));
  let outcomes: RefOutcome[];
  try {
    outcomes = await (isToVisited
      ? addCommits(gitHostOf(forges), { reach, rights, id }, commands, send)
      : send(commands, (bytes) => response.write(bytes)));
  } catch (error) {
    const isRefused = error instanceof Refusal || (error instanceof HostRefused && error.status < 500);
    const failed = commands.updates.map((update): RefOutcome => ({
      ...update,
      state: isRefused ? 'refused' : 'unconfirmed',
      reason: messageOf(error),
    }));
    if (!response.headersSent) return answer(failed, []);
    await record(failed);
    throw error;
  }
  const advice = [...new Set(outcomes.flatMap(({ reason }) => (reason && gitHostOf(forges).adviceOn(reason)) || []))];
  if (isToVisited) return answer(outcomes, advice);
  await record(outcomes);
  response.end(reportEnding(commands, advice));
}

/** The host's verdict is read to its end even if the caller has left, so that it is recorded. */
async function forward(
  { remote }: Reach,
  commands: PushCommands,
  startOfPack: Buffer,
  request: Request,
  passOn: (bytes: Buffer) => void,
): Promise<RefOutcome[]> {
  const answer = await sendToRemote(remote, '/git-receive-pack', {
    method: 'POST',
    headers: { 'content-type': 'application/x-git-receive-pack-request', accept: resultType },
    head: Buffer.concat([encodeCommands(commands), startOfPack]),
    body: request,
  });
  try {
    return await readReport(commands, new PacketReader(answer.iterator({ destroyOnReturn: false })), passOn);
  } catch (error) {
    throw new Unavailable(`The answer to the push was cut short. ${messageOf(error)}`);
  } finally {
    answer.destroy();
  }
}
