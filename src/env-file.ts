import { existsSync, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { parse } from 'dotenv';
import { messageOf } from './domain/failures.js';
import { OperatorError } from './domain/operator-error.js';

const settingAtLineStart = /^\s*(?:export\s+)?((?:DOORSILL|LINEAR|GITHUB|TEMPORAL|DATABASE)_[A-Z_]+)\b/;

export function readEnvFile(path: string): Record<string, string> {
  const text = readText(path);
  const settings = parse(text);
  // The parser skips what it cannot read, and a skipped setting would pass for an unset one.
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const name = settingAtLineStart.exec(line)?.[1];
    if (name && !(name in settings)) throw new OperatorError(`${path}, line ${index + 1}: write ${name}=VALUE.`);
    // A stray quote, or the first line of a key whose other lines were skipped.
    if (name && /^["'“”‘’]|^-+BEGIN [A-Z ]+-+$/.test(settings[name] ?? ''))
      throw new OperatorError(`${path}, line ${index + 1}: put the value of ${name} in a pair of plain quotes.`);
  }
  return settings;
}

/** Sets or unsets these, and leaves every other line as it is. The file ends up readable by its owner alone. */
export async function updateEnvFile(path: string, settings: Record<string, string | undefined>): Promise<void> {
  let text = existsSync(path) ? readText(path).replace(/(?<=[^\n])$/, '\n') : '';
  for (const [name, value] of Object.entries(settings)) {
    if (value?.includes("'"))
      throw new OperatorError(`${name} cannot be saved, as it has a ' in it. Use ${name}_FILE.`);
    const earlier = new RegExp(String.raw`^[ \t]*(export +)?${name} *=[ \t]*("[^"]*"|'[^']*')?.*\r?\n`, 'gm');
    text = text.replace(earlier, '');
    if (value !== undefined) text += `${name}=${/^[\w./:@-]+$/.test(value) ? value : `'${value}'`}\n`;
  }
  const file = await open(path, 'a', 0o600);
  try {
    await file.chmod(0o600);
    await file.truncate();
    await file.writeFile(text);
  } finally {
    await file.close();
  }
}

function readText(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new OperatorError(`Cannot read the settings in ${path} as UTF-8 text. (${messageOf(error)})`);
  }
}
