// How the GPUs of one domain are joined: by switches, as a mesh, or across a rack.
import type { ReactNode } from 'react';
import { formatCount, plural } from '../../../../core/format.ts';
import { Boxes, Caption, Cloud, type DiagramProps, HEIGHT, Links, type Topology } from './parts.tsx';
import { indicesOf, rowOf, type Slot } from './slots.ts';

/** More than these are no single server's. */
const MOST_IN_ROW = 16;

const switchesText = (count: number): string => `${formatCount(count)} switch${count === 1 ? '' : 'es'}`;

export function shapeInWords({ scale_up_switches: switches }: Topology = {}): string | undefined {
  return switches === undefined ? undefined : switches === 0 ? 'Full mesh' : switchesText(switches);
}

function Mesh({ topology: { scale_up_gpus: gpus = 1 }, color, width }: DiagramProps): ReactNode {
  const indices = indicesOf(gpus, MOST_IN_ROW);
  const [across, down] = gpus === 1 ? [0, 0] : [Math.min(190, width / 2 - 44), HEIGHT / 2 - 44];
  const slots = indices.map((index, at): Slot => {
    const angle = (2 * Math.PI * at) / indices.length;
    return { index, x: width / 2 + across * Math.sin(angle), y: HEIGHT / 2 - 12 - down * Math.cos(angle) };
  });
  return (
    <>
      <Links color={color} pairs={slots.flatMap((a, at) => slots.slice(at + 1).map((b): [Slot, Slot] => [a, b]))} />
      <Boxes slots={slots} name="GPU" width={indices.length > 10 ? 34 : 54} color={color} />
      <Caption x={width / 2} y={HEIGHT - 14}>
        {gpus === 1 ? 'One GPU, with no other to link to' : 'Every GPU is linked straight to every other'}
      </Caption>
    </>
  );
}

/** The switches' row, or where their number is unknown, a band that the GPUs reach straight up or down to. */
function Fabric({
  topology: { scale_up_switches: count },
  color,
  width,
  y,
  from,
}: DiagramProps & { y: number; from: Slot[] }): ReactNode {
  const { slots, pitch } = rowOf(count ?? 1, y, width, 18, 120);
  const pairs = from.flatMap((gpu) => (count ? slots : [{ ...gpu, y }]).map((to): [Slot, Slot] => [gpu, to]));
  return (
    <>
      <Links pairs={pairs} color={color} inset={12} />
      {count ? (
        <Boxes slots={slots} name="Switch" width={0.84 * pitch} />
      ) : (
        <Cloud y={y} width={width}>
          Links whose layout is not stated
        </Cloud>
      )}
    </>
  );
}

function Switched(props: DiagramProps): ReactNode {
  const { topology, color, width } = props;
  const { slots, pitch } = rowOf(topology.scale_up_gpus ?? 1, HEIGHT - 64, width, 20, 72);
  const switches = topology.scale_up_switches;
  return (
    <>
      {switches && (
        <Caption x={width / 2} y={32}>
          {switchesText(switches)}
        </Caption>
      )}
      <Fabric {...props} y={58} from={slots} />
      <Boxes slots={slots} name="GPU" width={0.86 * pitch} color={color} />
      <Caption x={width / 2} y={HEIGHT - 24}>
        {plural(topology.scale_up_gpus ?? 1, 'GPU') + (switches ? ', each linked to every switch' : '')}
      </Caption>
    </>
  );
}

const RACK = { columns: 12, rows: 6, pitch: 27 };

/** Only the top row's links are drawn, since the others' would cross the GPUs above them. */
function Rack(props: DiagramProps): ReactNode {
  const { topology, color, width } = props;
  const { scale_up_gpus: gpus = 1, scale_up_switches: switches } = topology;
  const pitch = Math.min(56, (width - 32) / RACK.columns);
  const slots = indicesOf(gpus, RACK.columns * RACK.rows).map(
    (index, at): Slot => ({
      index,
      x: width / 2 + ((at % RACK.columns) - (RACK.columns - 1) / 2) * pitch,
      y: 140 + Math.floor(at / RACK.columns) * RACK.pitch,
    }),
  );
  return (
    <>
      {switches && (
        <Caption x={width / 2} y={20}>
          {switchesText(switches)}
        </Caption>
      )}
      <Fabric {...props} y={42} from={slots.slice(0, RACK.columns)} />
      <Boxes slots={slots} name="GPU" width={pitch - 4} height={22} color={color} />
      <Caption x={width / 2} y={HEIGHT - 12}>{`${plural(gpus, 'GPU')}, each linked like those of the top row`}</Caption>
    </>
  );
}

export function ScaleUp(props: DiagramProps): ReactNode {
  const { scale_up_gpus: gpus = 1, scale_up_switches: switches } = props.topology;
  if (switches === 0 || (gpus === 1 && !switches)) return <Mesh {...props} />;
  return gpus > MOST_IN_ROW ? <Rack {...props} /> : <Switched {...props} />;
}
