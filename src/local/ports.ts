import { readFile, writeFile } from 'node:fs/promises';
import { z } from 'zod';
import { ifMissing } from './error-code.js';

export const LOOPBACK = '127.0.0.1';

export const portSchema: z.ZodType<number> = z.coerce.number().int().min(1).max(65_535);

/** A server's ports, by what each is for. */
export type Ports<Role extends string> = Record<Role, number>;

/** The ports of the last run, so that bookmarks and clients keep working, unless a default has been edited since. */
export async function rememberedPorts<Role extends string>(file: string, defaults: Ports<Role>): Promise<Ports<Role>> {
  const lines = ((await readFile(file, 'utf8').catch(ifMissing)) ?? '').split('\n');
  const ports = { ...defaults };
  for (const role in defaults) {
    const used = lines.find((line) => line.startsWith(`${role} ${defaults[role]} `))?.split(' ')[2];
    ports[role] = portSchema.safeParse(used).data ?? defaults[role];
  }
  return ports;
}

/** One line a role: its name, its default, and the port it got. */
export async function rememberPorts<Role extends string>(
  file: string,
  defaults: Ports<Role>,
  used: Ports<Role>,
): Promise<void> {
  let lines = '';
  for (const role in defaults) lines += `${role} ${defaults[role]} ${used[role]}\n`;
  await writeFile(file, lines);
}
