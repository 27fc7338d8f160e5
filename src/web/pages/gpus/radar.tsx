// Drawn by hand, since ECharts' radar puts a missing figure at the centre, as if it were zero.
import { type ReactNode, useRef } from 'react';
import { type Look, SHAPE_PATHS, type Shape } from '../../../core/dashboard/palette.ts';
import { dashesOf } from '../../../core/strokes.ts';
import { themeColor } from '../../charts/style.ts';
import { Swatch } from '../../charts/swatch.tsx';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import type { Picture } from '../../dashboard/picture.ts';
import { listed, useView } from '../../dashboard/view.ts';
import { Chips } from '../../fields/toggles.tsx';
import { Blank } from '../../ui/states.tsx';
import { Canvas } from './canvas.tsx';
import { named } from './choice.ts';
import { creditsOf, figureOf, type Gpu, plain, SPECS, type Spec, textOf } from './specs.ts';
import { specSheet } from './table.tsx';

const AXES = SPECS.filter(({ key }) => !/^(price|domain_)/.test(key));
const SHAPES = Object.keys(SHAPE_PATHS) as Shape[];
const HEIGHT = 380;

interface Line {
  gpu: Gpu;
  label: string;
  look: Look;
}

/** The user's first, then each vendor's first, then the first vendor's oldest that has a topology. */
function usualOf(gpus: readonly Gpu[]): Gpu[] {
  const full = gpus.filter((gpu) => AXES.filter((axis) => figureOf(axis, gpu)).length >= 2);
  const others = full.filter(({ isOwn }) => !isOwn);
  const firsts = others.filter((gpu) => others.find(({ entry }) => entry.vendor === gpu.entry.vendor) === gpu);
  const linked = others.filter(({ entry }) => entry.topology && entry.vendor === firsts[0]?.entry.vendor);
  return [
    ...new Set([...full.filter(({ isOwn }) => isOwn).slice(0, 1), ...firsts, ...linked.toReversed(), ...full]),
  ].slice(0, 3);
}

function Web({ axes, lines, width }: { axes: Spec[]; lines: Line[]; width: number }): ReactNode {
  const radius = Math.min(width / 2 - 100, HEIGHT / 2 - 46);
  const angleOf = (axis: number): number => (2 * Math.PI * axis) / axes.length;
  const at = (axis: number, reach: number): [number, number] => [
    width / 2 + reach * Math.sin(angleOf(axis)),
    HEIGHT / 2 - reach * Math.cos(angleOf(axis)),
  ];
  const tops = axes.map((axis) => Math.max(...lines.flatMap(({ gpu }) => figureOf(axis, gpu) ?? [])));
  return (
    <>
      {[0.25, 0.5, 0.75, 1].map((share) => (
        <polygon
          key={share}
          points={axes.map((_, axis) => at(axis, share * radius)).join(' ')}
          fill="none"
          stroke={themeColor('line')}
        />
      ))}
      {axes.map(({ key, label, unit }, axis) => {
        const [[x, y], side] = [at(axis, radius + 10), Math.sin(angleOf(axis))];
        const top = y - 3 - 12 * Math.cos(angleOf(axis));
        return (
          <g key={key} textAnchor={Math.abs(side) < 0.1 ? 'middle' : side > 0 ? 'start' : 'end'}>
            <path d={`M${at(axis, 0)}L${at(axis, radius)}`} stroke={themeColor('line')} />
            <text x={x} y={top} fill={themeColor('ink')}>
              {label}
            </text>
            <text
              x={x}
              y={top + 14}
              fill={themeColor('muted')}
              fontSize={11}
            >{`${plain(tops[axis] as number)} ${unit}`}</text>
          </g>
        );
      })}
      {lines.map(({ gpu, look: { color, dashes, shape } }) => {
        const corners = axes.map((spec, axis) => {
          const value = figureOf(spec, gpu);
          return value === undefined ? null : at(axis, radius * (value / (tops[axis] as number)));
        });
        const sides = corners.flatMap((corner, axis) => {
          const next = corners[(axis + 1) % axes.length];
          return corner && next ? `M${corner}L${next}` : [];
        });
        return (
          <g key={gpu.key} data-gpu={gpu.key}>
            <path d={sides.join('')} stroke={color} strokeWidth={2} strokeDasharray={dashes.join(' ') || undefined} />
            {axes.map((spec, axis) => {
              const corner = corners[axis];
              return (
                corner && (
                  <path
                    key={spec.key}
                    d={SHAPE_PATHS[shape]}
                    fill={color}
                    transform={`translate(${corner}) scale(.8) translate(-6 -6)`}
                  >
                    <title>{`${gpu.label}, ${spec.label}: ${textOf(spec, gpu)} ${spec.unit}`}</title>
                  </path>
                )
              );
            })}
          </g>
        );
      })}
    </>
  );
}

export function SpecRadar({ gpus }: { gpus: Gpu[] }): ReactNode {
  const [view, change] = useView();
  const svg = useRef<SVGSVGElement>(null);
  const asked = named(gpus, view.radar);
  const chosen = asked.length > 0 ? asked : usualOf(gpus);
  const lines = gpus
    .filter((gpu) => chosen.includes(gpu))
    .map(
      (gpu, at): Line => ({
        gpu,
        label: gpu.label,
        look: { color: gpu.color, dashes: dashesOf(at), shape: SHAPES[at % SHAPES.length] as Shape },
      }),
    );
  const axes = AXES.filter((axis) => chosen.some((gpu) => figureOf(axis, gpu)));
  const gaps = lines.flatMap(({ gpu }) => {
    const lacking = axes.filter((axis) => !figureOf(axis, gpu)).map(({ label }) => label);
    return lacking.length > 0 ? `${gpu.label} (${lacking.join(', ')})` : [];
  });
  const notes = gaps.length > 0 ? [`A line breaks where the registry lacks a figure: ${gaps.join('; ')}.`] : [];
  const [title, subtitle] = ['Side by side', 'Each spoke runs from zero to the largest of those chosen'];
  const picture = (): Picture => ({
    title,
    subtitle,
    notes,
    draw: svg.current as SVGSVGElement,
    legend: lines,
    credits: creditsOf(chosen),
  });
  const options = gpus.map(({ key, label }) => {
    const look = lines.find(({ gpu }) => gpu.key === key)?.look;
    return {
      key,
      label: (
        <>
          {look && <Swatch look={look} />}
          <span className="max-w-48 truncate">{label}</span>
        </>
      ),
    };
  });
  const keys = chosen.map(({ key }) => key);
  return (
    <ChartPanel
      {...{ title, subtitle, notes }}
      credits={[]}
      actions={
        <ExportMenu
          name="gpus radar"
          picture={axes.length >= 3 ? picture : undefined}
          sheet={(): Sheet => specSheet(chosen, axes)}
          pinned={{ radar: listed(keys) }}
        />
      }
    >
      {axes.length >= 3 ? (
        <Canvas ref={svg} height={HEIGHT} label="A radar of the chosen GPUs. The table above has its figures.">
          {(width): ReactNode => <Web {...{ axes, lines, width }} />}
        </Canvas>
      ) : (
        <Blank>A radar needs three kinds of figure, and these GPUs have fewer. Choose others.</Blank>
      )}
      <div className="max-h-56 overflow-y-auto px-4 pb-4">
        <Chips
          label="On the radar"
          options={options}
          values={keys}
          onChange={(next): void => void (next.length > 0 && change({ radar: listed(next) }))}
        />
      </div>
    </ChartPanel>
  );
}
