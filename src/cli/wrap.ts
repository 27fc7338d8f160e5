// Apart from terminal.ts, which every start loads: this library alone takes longer than Node does.
import wrapAnsi from 'wrap-ansi';
import { isInteractive } from './terminal.ts';

export function rowsOf(text: string, width: number): string[] {
  return wrapAnsi(text, width, { hard: true }).split('\n');
}

/** Breaks prose to fit a terminal. Piped output keeps one line to a message. */
export function wrap(text: string, indent = '', stream: NodeJS.WriteStream = process.stdout): string {
  if (!isInteractive(stream)) return text;
  return rowsOf(text, Math.max(20, Math.min(stream.columns || 80, 120) - 3)).join(`\n${indent}`);
}
