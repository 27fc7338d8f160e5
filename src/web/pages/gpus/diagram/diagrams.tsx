import { type ReactNode, useRef } from 'react';
import { plural } from '../../../../core/format.ts';
import { ChartPanel } from '../../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../../dashboard/export-menu.tsx';
import type { Picture } from '../../../dashboard/picture.ts';
import { useView } from '../../../dashboard/view.ts';
import { Select } from '../../../fields/select.tsx';
import { Prose } from '../../../ui/command.tsx';
import { Blank } from '../../../ui/states.tsx';
import { Canvas } from '../canvas.tsx';
import { creditsOf, type Gpu, plain } from '../specs.ts';
import { type DiagramProps, HEIGHT, type Topology } from './parts.tsx';
import { ScaleOut } from './scale-out.tsx';
import { ScaleUp, shapeInWords } from './scale-up.tsx';

interface Kind {
  name: string;
  Drawing(props: DiagramProps): ReactNode;
  isKnown(topology: Topology): boolean;
  facts(topology: Topology): (string | 0 | undefined)[];
  /** For its CSV. */
  headings: Partial<Record<keyof Topology, string>>;
  note: string;
  /** Of `pitwall add gpu`, for one that lacks it. */
  flags: string;
}

const KINDS: Kind[] = [
  {
    ...{ name: 'scale-up', Drawing: ScaleUp, flags: '--scale-up-gpus N --scale-up-switches N' },
    isKnown: ({ scale_up_gpus }) => scale_up_gpus !== undefined,
    facts: (all) => [
      all.scale_up,
      all.scale_up_gpus && plural(all.scale_up_gpus, 'GPU'),
      shapeInWords(all),
      all.scale_up_gb_s && `${plain(all.scale_up_gb_s)} GB/s a GPU, one way`,
    ],
    headings: {
      scale_up: 'Link',
      scale_up_gpus: 'GPUs',
      scale_up_switches: 'Switches',
      scale_up_gb_s: 'Bandwidth (GB/s per GPU)',
    },
    note: "The first GPU's links are drawn heavier.",
  },
  {
    ...{ name: 'scale-out', Drawing: ScaleOut, flags: '--rails N --scale-out-bandwidth GBIT' },
    isKnown: ({ nic, scale_out, scale_out_gbit_s, rails }) => Boolean(nic ?? scale_out ?? scale_out_gbit_s ?? rails),
    facts: (all) => [
      all.scale_out,
      all.nic,
      all.rails && plural(all.rails, 'rail'),
      all.scale_out_gbit_s && `${plain(all.scale_out_gbit_s)} Gbit/s a GPU`,
    ],
    headings: { scale_out: 'Network', nic: 'NIC', rails: 'Rails', scale_out_gbit_s: 'Bandwidth (Gbit/s per GPU)' },
    note: 'A schematic, with one NIC for each GPU. A rail is a switch that joins the like-placed NICs of every domain. The switches above the rails are not drawn.',
  },
];

function Diagram({
  gpu,
  kind: { name, Drawing, isKnown, facts, headings, note, flags },
}: {
  gpu: Gpu;
  kind: Kind;
}): ReactNode {
  const svg = useRef<SVGSVGElement>(null);
  const { topology = {} } = gpu.entry;
  const [title, subtitle, credits] = [
    `${gpu.label}: ${name}`,
    facts(topology).filter(Boolean).join(' · '),
    creditsOf([gpu]),
  ];
  if (!isKnown(topology)) {
    return (
      <ChartPanel {...{ title, subtitle }} credits={[]}>
        <Blank>
          <Prose
            text={`The registry does not give its ${name} layout. To draw one: \`pitwall add gpu ${gpu.key} ${flags}\``}
          />
        </Blank>
      </ChartPanel>
    );
  }
  const picture = (): Picture => ({ title, subtitle, credits, notes: [note], draw: svg.current as SVGSVGElement });
  const sheet = (): Sheet => ({
    headings: ['GPU', ...Object.values(headings), 'Credit'],
    rows: [[gpu.label, ...Object.keys(headings).map((field) => topology[field as keyof Topology]), credits.join('; ')]],
  });
  return (
    <ChartPanel
      {...{ title, subtitle }}
      notes={[note]}
      credits={[]}
      actions={<ExportMenu name={title} {...{ picture, sheet }} pinned={{ diagram: gpu.key }} />}
    >
      <Canvas ref={svg} height={HEIGHT} label={`${title}. ${subtitle}`}>
        {(width): ReactNode => <Drawing {...{ topology, width }} color={gpu.color} />}
      </Canvas>
    </ChartPanel>
  );
}

/** Of any GPU that has a topology, whichever are `shown`. It opens on one of those. */
export function Diagrams({ all, shown }: { all: Gpu[]; shown: Gpu[] }): ReactNode {
  const [view, change] = useView();
  const linked = all.filter(({ entry }) => entry.topology);
  const among = linked.filter((gpu) => shown.includes(gpu));
  const isWhole = ({ entry }: Gpu): boolean => KINDS.every(({ isKnown }) => isKnown(entry.topology ?? {}));
  const gpu =
    linked.find(({ key }) => key === view.diagram) ??
    among.find(({ isOwn }) => isOwn) ??
    among.find(isWhole) ??
    among[0];
  if (!gpu) return null;
  return (
    <>
      <div className="mt-2 w-64 max-w-full">
        <Select
          label="How it is linked"
          value={gpu.key}
          options={linked.map(({ key, label }) => [key, label])}
          onChange={(diagram): void => change({ diagram })}
        />
      </div>
      <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
        {KINDS.map((kind) => (
          <Diagram key={kind.name} {...{ gpu, kind }} />
        ))}
      </div>
    </>
  );
}
