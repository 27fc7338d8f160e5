// What both diagrams are made of. Colours are attributes, so that an export keeps them.
import type { ReactNode } from 'react';
import type { Entry } from '../../../../core/registry/entries.ts';
import { themeColor } from '../../../charts/style.ts';
import type { Slot } from './slots.ts';

export type Topology = NonNullable<Entry<'gpu'>['topology']>;

export interface DiagramProps {
  topology: Topology;
  color: string;
  width: number;
}

export const HEIGHT = 320;

interface BoxesProps {
  slots: readonly Slot[];
  /** Written before its number, where there is room. */
  name: string;
  width: number;
  height?: number;
  /** A GPU has its own. The rest are grey. */
  color?: string;
}

const LETTER = 6.4;

export function Boxes({ slots, name, width, height = 26, color }: BoxesProps): ReactNode {
  const longest = `${slots.at(-1)?.index ?? ''}`.length;
  const fits = (letters: number): boolean => LETTER * letters + (letters > 3 ? 8 : 2) <= width;
  const wordsOf = (index: number): string =>
    fits(name.length + 1 + longest) ? `${name} ${index}` : fits(`${index}`.length) ? `${index}` : '';
  return slots.map(({ index, x, y }) => (
    <g key={index} data-part={index === null ? undefined : name}>
      {index !== null && (
        <rect
          x={x - width / 2}
          y={y - height / 2}
          width={width}
          height={height}
          rx={color ? 5 : 1}
          fill={themeColor(color ? 'panel' : 'line')}
          stroke={color ?? themeColor('muted')}
          strokeWidth={color ? 1.8 : 1}
        />
      )}
      <text x={x} y={y + 4} fontSize={11} fill={themeColor('ink')}>
        {index === null ? '…' : wordsOf(index)}
      </text>
    </g>
  ));
}

/** A link to what is not drawn is left out. The first GPU's are set off, to be followed by eye. */
export function Links({
  pairs,
  color,
  inset = 0,
}: {
  pairs: [Slot, Slot][];
  color: string;
  inset?: number;
}): ReactNode {
  const drawn = pairs.filter(([a, b]) => a.index !== null && b.index !== null);
  const pathOf = (isFirst: boolean): string =>
    drawn
      .filter(([a]) => (a.index === 0) === isFirst)
      .map(([a, b]) => `M${a.x} ${a.y + inset * Math.sign(b.y - a.y)}L${b.x} ${b.y - inset * Math.sign(b.y - a.y)}`)
      .join('');
  return (
    <g data-part="links" fill="none">
      <path d={pathOf(false)} stroke={themeColor('muted')} strokeOpacity={0.45} />
      <path d={pathOf(true)} stroke={color} strokeWidth={1.8} />
    </g>
  );
}

export function Caption({ x, y, children }: { x: number; y: number; children: string }): ReactNode {
  return (
    <text x={x} y={y} fill={themeColor('muted')}>
      {children}
    </text>
  );
}

/** Stands for a network whose layout the registry does not give. */
export function Cloud({ y, width, children }: { y: number; width: number; children: string }): ReactNode {
  return (
    <>
      <rect
        x={16}
        y={y - 13}
        width={width - 32}
        height={26}
        rx={13}
        fill={themeColor('panel')}
        stroke={themeColor('muted')}
        strokeDasharray="4 3"
      />
      <Caption x={width / 2} y={y + 4}>
        {children}
      </Caption>
    </>
  );
}
