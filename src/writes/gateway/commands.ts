// The commands at the head of a push, which say all that it would change.

import { Refusal } from '../../platform/failures.js';
import { flush, malformed, packet, PacketReader } from './packets.js';

export interface RefUpdate {
  ref: string;
  oldSha: string;
  newSha: string;
}

export interface PushCommands {
  updates: RefUpdate[];
  /** Where a shallow clone's history ends. */
  shallows: string[];
  capabilities: string[];
}

export const commandLimits = { updates: 1000, shallows: 10_000, refBytes: 1000, capabilityBytes: 1000 } as const;

const sha = '([0-9a-f]{40}|[0-9a-f]{64})';
const updateForm = new RegExp(`^${sha} ${sha} (refs/[^\\p{Cc} \\ufffd]+)$`, 'u');
const shallowForm = new RegExp(`^shallow ${sha}$`);

/** Refuses all but plain commands, such as a signed push, whose commands are inside its certificate. */
export async function readCommands(reader: PacketReader): Promise<PushCommands> {
  const commands: PushCommands = { updates: [], shallows: [], capabilities: [] };
  const { updates, shallows } = commands;
  for await (const bytes of reader.list()) {
    const [line = '', offered, ...more] = bytes.toString().replace(/\n$/, '').split('\0');
    if (line === 'push-cert') throw new Refusal('invalid', 'The gateway takes no signed push. Leave out --signed.');
    const shallow = shallowForm.exec(line)?.[1];
    const [, oldSha = '', newSha = '', ref = ''] = updateForm.exec(line) ?? [];
    if (offered !== undefined) {
      const isInPlace = ref !== '' && updates.length === 0 && more.length === 0;
      if (!isInPlace || offered.length > commandLimits.capabilityBytes || /[^ -~]/.test(offered))
        throw malformed('its capabilities are out of place');
      commands.capabilities = offered.split(' ').filter(Boolean);
    }

    if (shallow) shallows.push(shallow);
    else if (ref === '' || oldSha.length !== newSha.length) throw malformed('a line is not a command');
    else if (updates.some((earlier) => earlier.ref === ref)) throw malformed('it names a ref twice');
    else updates.push({ ref, oldSha, newSha });

    if (Buffer.byteLength(ref) > commandLimits.refBytes)
      throw overLimit(`${commandLimits.refBytes} bytes in a ref's name`);
    if (updates.length > commandLimits.updates) throw overLimit(`${commandLimits.updates} refs`);
    if (shallows.length > commandLimits.shallows) throw overLimit(`${commandLimits.shallows} shallow commits`);
  }
  return commands;
}

function overLimit(limit: string): Refusal {
  return new Refusal('invalid', `This push is over the limit of ${limit}.`);
}

/** The host is sent this, and not the caller's bytes, so it cannot read in them anything that we did not. */
export function encodeCommands({ updates, shallows, capabilities }: PushCommands): Buffer {
  const lines = updates.map(
    ({ oldSha, newSha, ref }, index) =>
      `${oldSha} ${newSha} ${ref}${index === 0 ? `\0 ${capabilities.join(' ')}` : ''}`,
  );
  return Buffer.concat([...[...shallows.map((one) => `shallow ${one}`), ...lines].map(packet), flush]);
}
