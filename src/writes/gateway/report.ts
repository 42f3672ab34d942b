// The answer to a push: a line for each ref, sent in band 1 if the client asked for bands. Band 2 is for people to read.

import type { PushCommands } from './commands.js';
import { flush, malformed, packet, PacketReader } from './packets.js';
import type { RefOutcome } from './push.js';

const bands = { report: 1, progress: 2 } as const;
/** Within the smaller of the two sizes that git allows a band. */
const bandBytes = 995;
const mostReportBytes = 2 ** 20;

const hasBands = ({ capabilities }: PushCommands): boolean => capabilities.some((one) => one.startsWith('side-band'));

export const asksForReport = ({ capabilities }: PushCommands): boolean =>
  capabilities.some((one) => one.startsWith('report-status'));

function inBand(band: number, bytes: Buffer): Buffer[] {
  return Array.from({ length: Math.ceil(bytes.length / bandBytes) }, (_, index) =>
    packet(Buffer.concat([Buffer.of(band), bytes.subarray(index * bandBytes, (index + 1) * bandBytes)])),
  );
}

/** The last bytes of an answer. Git prints each piece of advice after "remote:". */
export function reportEnding(commands: PushCommands, advice: string[]): Buffer {
  const said = hasBands(commands) ? advice.map((line) => `${line}\n`).join('') : '';
  return Buffer.concat([...inBand(bands.progress, Buffer.from(said)), flush]);
}

/** An answer of our own, less its ending. */
export function ownReport(commands: PushCommands, outcomes: RefOutcome[]): Buffer {
  const lines = [
    'unpack ok',
    ...outcomes.map(({ ref, state, reason }) =>
      state === 'accepted' ? `ok ${ref}` : `ng ${ref} ${(reason ?? 'no verdict came').replace(/\s+/g, ' ')}`,
    ),
  ];
  const packets = lines.map((line) => packet(`${line}\n`));
  return Buffer.concat(hasBands(commands) ? inBand(bands.report, Buffer.concat([...packets, flush])) : packets);
}

/** Reads the host's answer, and passes on all of it but its ending as it comes. */
export async function readReport(
  commands: PushCommands,
  answer: PacketReader,
  passOn: (bytes: Buffer) => void,
): Promise<RefOutcome[]> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const content of answer.list()) {
    passOn(packet(content));
    if (hasBands(commands) && content[0] !== bands.report) continue;
    if ((size += content.length) > mostReportBytes) throw malformed('its report is too long');
    parts.push(hasBands(commands) ? content.subarray(1) : content);
  }

  const lines: string[] = [];
  for await (const line of hasBands(commands) ? new PacketReader(parts.values()).list() : parts)
    lines.push(line.toString().trimEnd());
  return commands.updates.map((update) => {
    const refusal = lines.find((line) => line.startsWith(`ng ${update.ref} `));
    if (refusal) return { ...update, state: 'refused', reason: refusal.slice(update.ref.length + 4) };
    return { ...update, state: lines.includes(`ok ${update.ref}`) ? 'accepted' : 'unconfirmed', reason: null };
  });
}
