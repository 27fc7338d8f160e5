import { stripVTControlCharacters } from 'node:util';
import { LOG_TAIL_CHARACTERS } from '../../core/fleet/control.ts';
import { maskText } from '../../core/secrets.ts';
import { redact } from '../../engines/http/redact.ts';
import { type Redact, redactorFor } from '../../services/plan/secrets.ts';
import type { NamedEngine } from '../config.ts';

/** Shorter than this, a key could be any figure in a log. */
const SHORTEST_SECRET = 4;

/** The end of what an engine has printed, over all its starts. Secrets are taken out before anything is kept. */
export class LogTail {
  readonly hide: Redact;
  #text = '';

  constructor({ launch, address, key }: Pick<NamedEngine, 'launch' | 'address' | 'key'>) {
    const hideGiven = launch ? redactorFor(launch, address, [], SHORTEST_SECRET) : String;
    this.hide = (text): string => maskText(hideGiven(redact(text, key)));
  }

  /** Takes whole lines, so that no secret is split. */
  add(output: string): void {
    const open = this.#text.lastIndexOf('\n') + 1;
    const lines = (this.#text.slice(open) + this.hide(stripVTControlCharacters(output))).split(/\r?\n/);
    // A progress bar redraws its line, and would soon be all that is left.
    const drawn = lines.map((line) => line.slice(line.lastIndexOf('\r', line.length - 2) + 1));
    const text = this.#text.slice(0, open) + drawn.join('\n');
    const end = text.slice(-LOG_TAIL_CHARACTERS);
    this.#text = end === text ? text : end.replace(/^.*\n(?=.)/, '');
  }

  get text(): string {
    return this.#text.trimEnd();
  }
}
