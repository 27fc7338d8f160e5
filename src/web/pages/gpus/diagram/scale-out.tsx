// How domains are joined: a NIC for each GPU, and a switch for each rail.
import type { ReactNode } from 'react';
import { themeColor } from '../../../charts/style.ts';
import { Boxes, Caption, Cloud, type DiagramProps, HEIGHT, Links } from './parts.tsx';
import { isOnRail, rowOf, type Slot } from './slots.ts';

const MIDDLE = HEIGHT / 2;

/** `side` is -1 above the network and 1 below it. */
function Domain({ topology, color, width, side, rails }: DiagramProps & { side: number; rails: Slot[] }): ReactNode {
  // With no size of domain, one GPU for each rail is all that can be said.
  const count = topology.scale_up_gpus ?? topology.rails ?? 1;
  const { slots: gpus, pitch } = rowOf(count, MIDDLE + side * 110, width, 36, 68);
  const placed = (y: number): Slot[] => gpus.map((gpu) => ({ ...gpu, y: MIDDLE + side * y }));
  const nics = placed(74);
  function endsOf(nic: Slot): Slot[] {
    if (!topology.rails) return [{ ...nic, y: MIDDLE }];
    return rails.filter(({ index }) => index !== null && isOnRail(nic.index ?? 0, index, count, topology.rails ?? 1));
  }
  return (
    <>
      <rect
        x={10}
        y={MIDDLE + side * 104 - 46}
        width={width - 20}
        height={92}
        rx={8}
        fill="none"
        stroke={themeColor('edge')}
      />
      <Caption x={width / 2} y={MIDDLE + side * 137 + 4}>
        {side < 0 ? 'One domain' : 'Another like it'}
      </Caption>
      <Links color={color} pairs={placed(110).map((gpu, at) => [gpu, nics[at] as Slot])} />
      <Links
        color={color}
        inset={10}
        pairs={nics.flatMap((nic) => endsOf(nic).map((end): [Slot, Slot] => [nic, end]))}
      />
      <Boxes slots={placed(110)} name="GPU" width={0.9 * pitch} color={color} />
      <Boxes slots={nics} name="NIC" width={0.9 * pitch} height={20} />
    </>
  );
}

export function ScaleOut(props: DiagramProps): ReactNode {
  const { topology, width } = props;
  const { slots: rails, pitch } = rowOf(topology.rails ?? 1, MIDDLE, width, 36, 68);
  return (
    <>
      <Domain {...props} side={-1} rails={rails} />
      <Domain {...props} side={1} rails={rails} />
      {topology.rails ? (
        <Boxes slots={rails} name="Rail" width={0.9 * pitch} />
      ) : (
        <Cloud y={MIDDLE} width={width}>
          A network whose rails are not stated
        </Cloud>
      )}
    </>
  );
}
