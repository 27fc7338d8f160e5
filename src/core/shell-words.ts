// Commands that are safe to paste into a POSIX shell.

/** One argument, quoted only where it has to be. zsh expands a word that starts with =. */
export function shellWord(text: string): string {
  return /^[\w./:@+,-][\w./:@+=,-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export const commandLine = (words: readonly string[]): string => words.map(shellWord).join(' ');
