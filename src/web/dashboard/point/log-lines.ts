// A server's log as a terminal would have left it.
import { visible } from '../../../core/text.ts';

export interface Line {
  /** From 1. */
  number: number;
  text: string;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the purpose
const COLOURS = /\u001b\[[\d;?]*[A-Za-z]/g;

/** An engine prints all of its settings on one line, so long ones are kept, but not without end. */
const LONGEST = 20_000;

/** A progress bar redraws itself after a carriage return, and only its last state is kept. */
export function linesOf(text: string): Line[] {
  const lines = text.replace(COLOURS, '').replace(/\n$/, '').split('\n');
  return lines.map((line, at) => {
    const last = line.split('\r').findLast(Boolean) ?? '';
    return { number: at + 1, text: visible(last.length > LONGEST ? `${last.slice(0, LONGEST)}…` : last) };
  });
}

export function matching(lines: Line[], wanted: string): Line[] {
  const lower = wanted.toLowerCase();
  return lower ? lines.filter(({ text }) => text.toLowerCase().includes(lower)) : lines;
}
