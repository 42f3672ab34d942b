import { once } from 'node:events';
import type { Writable } from 'node:stream';
import type { WriteStream } from 'node:tty';
import { styleText } from 'node:util';
import { forTerminal } from '../cli/print.js';

export type Style = Parameters<typeof styleText>[0];

export interface Look {
  style?: Style;
  /** Goes before the first line. Later lines hang under the text. */
  lead?: string;
  leadStyle?: Style;
  /** Goes before every line. */
  margin?: string;
  /** A command to copy, which is never wrapped. */
  whole?: boolean;
}

const widest = 100;
const eraseLine = '\r\x1b[2K';

/** Wrapped lines. Only a terminal gets colour, and a last line that says what is being waited for. */
export class Screen {
  /** Resolves when nobody reads any more, as at the end of `| head`. */
  readonly closed: Promise<unknown>;
  readonly #hasColours: boolean;

  constructor(private readonly stream: Writable & Partial<Pick<WriteStream, 'isTTY' | 'columns' | 'hasColors'>>) {
    this.#hasColours = stream.hasColors?.() ?? false;
    this.closed = once(
      stream.on('error', () => undefined),
      'error',
    );
  }

  write(text: string, { style, lead = '', leadStyle, margin = '', whole = false }: Look = {}): void {
    const width = whole ? text.length : this.#width - margin.length - lead.length;
    const lines = wrap(forTerminal(text), width).map((line, index) => {
      const start = index === 0 ? this.#paint(leadStyle, lead) : ' '.repeat(lead.length);
      return `${(this.#paint('dim', margin) + start + this.#paint(style, line)).trimEnd()}\n`;
    });
    this.stream.write((this.stream.isTTY ? eraseLine : '') + lines.join(''));
  }

  /** Shown until the next line replaces it. */
  pending(text: string): void {
    if (this.stream.isTTY) this.stream.write(eraseLine + this.#paint('dim', `  … ${text}`.slice(0, this.#width - 3)));
  }

  get #width(): number {
    return Math.min(this.stream.columns || widest, widest);
  }

  #paint(style: Style | undefined, text: string): string {
    return style && text && this.#hasColours ? styleText(style, text, { validateStream: false }) : text;
  }
}

/** A word is never cut, so an address can still be clicked. */
function wrap(text: string, width: number): string[] {
  const line = new RegExp(`\\S.{0,${Math.max(width, 20) - 1}}(?= |$)|\\S+`, 'g');
  return text.split('\n').flatMap((paragraph) => paragraph.match(line) ?? ['']);
}
