import stringWidth from 'string-width';
import { oneLine } from '../core/text.ts';
import { paint } from './terminal.ts';

export interface Column<Row> {
  title: string;
  /** Figures are aligned to the right. */
  figure?: boolean;
  cell(row: Row): string;
}

export const text = <Row>(title: string, cell: (row: Row) => string): Column<Row> => ({ title, cell });
export const figure = <Row>(title: string, cell: (row: Row) => string): Column<Row> => ({ title, cell, figure: true });

/** Aligned lines, without any column that is empty throughout. Cells are made safe to print here. */
export function table<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string[] {
  const filled = columns
    .map((column) => ({ ...column, cells: rows.map((row) => oneLine(column.cell(row), 70)) }))
    .filter(({ cells }) => cells.some(Boolean))
    .map(({ title, cells, figure: right }) => {
      const width = cells.reduce((most, cell) => Math.max(most, stringWidth(cell)), title.length);
      return [title, ...cells].map((cell) => {
        const padding = ' '.repeat(width - stringWidth(cell));
        return right ? padding + cell : cell + padding;
      });
    });
  const line = (index: number): string =>
    filled
      .map((cells) => cells[index])
      .join('  ')
      .trimEnd();
  return [paint('dim', line(0)), ...rows.map((_, index) => line(index + 1))];
}
