// Controls other than tab and newline, and the marks that reorder text.
// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the purpose
const HIDDEN = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Spells out control characters, so that a terminal shows them instead of obeying them. */
export function visible(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(HIDDEN, (character) => {
    const code = character.charCodeAt(0);
    return code > 0xff ? `\\u${code.toString(16)}` : `\\x${code.toString(16).padStart(2, '0')}`;
  });
}

/** `visible`, on one line of at most `limit` characters. */
export function oneLine(text: string, limit = 500): string {
  const characters = [...visible(text.slice(0, limit * 4).replace(/\s+/g, ' ')).trim()];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : characters.join('');
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Whether each word of a search is somewhere in the text, in any case. */
export function holdsWords(text: string, search: string): boolean {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

/** `a, b, c and 4 more`. Names that hold commas are set apart by semicolons. */
export function listSome(names: readonly string[], limit = 8): string {
  const some = names.slice(0, limit);
  const shown = some.join(some.some((name) => name.includes(', ')) ? '; ' : ', ');
  return names.length > limit ? `${shown} and ${names.length - limit} more` : shown;
}

/** `a, b and c`. */
export const listAll = (parts: readonly string[]): string => new Intl.ListFormat('en-GB').format(parts);

/** JSON that is safe to print: `JSON.stringify` alone leaves some controls that terminals obey. */
export function safeJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    HIDDEN,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
