/** Help texts and summaries are plain text, apart from their `code`. */
export const plain = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .replace(/`[^`]*`|(?<![\w-])--[a-z][\w-]*|[<*]/g, (part) =>
      part.startsWith('--') ? `\`${part}\`` : part.length === 1 ? `\\${part}` : part,
    );

export const code = (text: string): string => `\`${text}\``;

/** A column with nothing in it is left out. */
export function table(titles: readonly string[], rows: readonly (readonly string[])[]): string[] {
  if (rows.length === 0) return [];
  const isUsed = titles.map((_, column) => rows.some((row) => row[column]));
  const line = (cells: readonly string[]): string =>
    `|${cells.flatMap((cell, column) => (isUsed[column] ? [cell ? ` ${cell.replaceAll('|', '\\|')} ` : ' '] : [])).join('|')}|`;
  return [[titles, titles.map(() => '---'), ...rows].map(line).join('\n')];
}

/** As GitHub names a heading. */
export const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');

export const page = (source: string, blocks: readonly string[]): string =>
  `${[`<!-- Written by \`npm run docs\` from ${source}. Edit those, not this. -->`, ...blocks].join('\n\n')}\n`;
