import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { parse } from 'dotenv';
import { OperatorError } from '../operator-error.js';
import { findInvisible, readText } from './typed-text.js';

const settingAtLineStart =
  /^\s*(?:export\s+|set\s+|\$env:)?((?:DOORSILL|LINEAR|GITHUB|TEMPORAL|DATABASE)_[A-Z_]+)\b\s*[=:]?\s*(.*)/i;

export function readEnvFile(path: string): Record<string, string> {
  const text = readText(path);
  const settings = parse(text);
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [, name, written = ''] = settingAtLineStart.exec(line) ?? [];
    const fix = name && misreading(name, written, settings[name]);
    if (fix) throw new OperatorError(`${path}, line ${index + 1}: ${fix}`);
  }
  return settings;
}

/** What to change, if the parser would take the line for something that its writer did not mean. */
function misreading(name: string, written: string, value: string | undefined): string | undefined {
  // The parser skips what it cannot read, and a skipped setting would pass for an unset one.
  if (value === undefined || name !== name.toUpperCase()) return `write ${name.toUpperCase()}=VALUE.`;
  // A stray quote, the first line of a key whose other lines were skipped, or a secret cut short at a #.
  if (/^["'“”‘’]|^-+BEGIN [A-Z ]+-+$/.test(value) || /^[^"'`#][^#]*(?<!\s)#/.test(written))
    return `put the value of ${name} in a pair of plain quotes.`;
  if (!written.startsWith("'") && /\$\{\w+\}|^\$[A-Z_]+(\/|$)/.test(value))
    return `variables are not expanded. Write out the value of ${name}, or put it in single quotes if the $ is meant.`;
  const invisible = written.startsWith("'") ? undefined : findInvisible(value.trim());
  if (invisible)
    return `the value of ${name} has ${invisible.name}. Type it again, or put it in single quotes if that is meant.`;
  if (/_(DIR|FILE|PATH)$/.test(name) && value.startsWith('~')) return `~ is not expanded. Give ${name} the full path.`;
  return undefined;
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
