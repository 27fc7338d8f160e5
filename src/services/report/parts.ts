// What the sections of a report are built of.
import { ABSENT, plural } from '../../core/format.ts';
import { groupBy } from '../../core/lists.ts';
import { type Content, html, type Markup } from './html.ts';

/** One question that the runs answer. */
export interface Section {
  title: string;
  /** What kind of measurement it is, and from when. */
  about: string;
  verdicts: string[];
  body: Content;
  /** Sentences for the report's list of what was left out. */
  omissions: string[];
}

export interface Column<Row> {
  title: string;
  unit?: string;
  isText?: boolean;
  cell(row: Row): Content;
}

const isEmpty = (cell: Content): boolean => !cell || cell === ABSENT;

/** The first column names the rows. Any other that has nothing in it is dropped. `groupOf` gives a row's heading. */
export function table<Row>(
  name: string,
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  groupOf: (row: Row) => string = (): string => '',
): Markup {
  const shown = columns.filter(({ cell }, at) => at === 0 || rows.some((row) => !isEmpty(cell(row))));
  const side = ({ isText }: Column<Row>): Content => isText && html` class="text"`;
  const heads = shown.map(
    (column) =>
      html`<th scope="col"${side(column)}>${column.title}${column.unit && html` <small>${column.unit}</small>`}</th>`,
  );
  const cells = (row: Row): Markup[] =>
    shown.map((column, at) =>
      at === 0
        ? html`<th scope="row"${side(column)}>${column.cell(row)}</th>`
        : html`<td${side(column)}>${column.cell(row)}</td>`,
    );
  const bodies = [...groupBy(rows, groupOf)].map(([heading, some]) => {
    const top = heading && html`<tr><th scope="rowgroup" colspan="${shown.length}" class="text">${heading}</th></tr>`;
    return html`<tbody>${top}${some.map((row) => html`<tr>${cells(row)}</tr>\n`)}</tbody>`;
  });
  return html`<div class="scroller" role="group" aria-label="${name}" tabindex="0"><table>
    <thead><tr>${heads}</tr></thead>
    ${bodies}
  </table></div>`;
}

const MOST_UNFOLDED = 16;

/** A long list starts closed, and opens with no script. */
export function fold(count: number, noun: string, content: Content): Markup {
  return html`<details${count <= MOST_UNFOLDED && html` open`}><summary>${plural(count, noun)}</summary>${content}</details>`;
}

export type Facts = Record<string, Content>;

export function factList(title: Content, facts: Facts): Markup {
  const known = Object.entries(facts).filter(([, value]) => !isEmpty(value));
  return html`<div class="facts"><h4>${title}</h4><dl>${known.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl></div>`;
}

export function list(items: readonly Content[], kind: 'notes' | 'verdicts' | 'plain'): Content {
  const kept = items.filter((item) => !isEmpty(item));
  return kept.length > 0 && html`<ul class="${kind}">${kept.map((item) => html`<li>${item}</li>`)}</ul>`;
}

export const distinct = <T>(items: readonly (T | null | undefined)[]): T[] => [
  ...new Set(items.filter((item) => item !== null && item !== undefined)),
];

/** `2026-03-04`, or `2026-03-04 to 2026-04-01`. */
export function daysOf(dated: readonly { date: string | null }[]): string {
  const days = distinct(dated.map(({ date }) => date)).sort();
  const span = distinct([days[0], days.at(-1)]).join(' to ');
  return dated.some(({ date }) => date === null) ? [span, 'undated'].filter(Boolean).join(' and ') : span;
}

/** GitHub's numbers start alike, so they stay whole. */
export const shortId = (id: string): string => (/^\d+$/.test(id) ? id : id.slice(0, 8));
