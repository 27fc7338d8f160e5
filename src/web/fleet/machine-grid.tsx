import { GripVertical } from 'lucide-react';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useId, useState } from 'react';
import type { MemberView } from '../../core/fleet/member.ts';
import { visible } from '../../core/text.ts';
import { useOrderMachines } from '../data/machines.ts';
import { buttonStyle } from '../ui/button.tsx';
import { Problem } from '../ui/states.tsx';

export const CARD_GRID = 'grid grid-cols-[repeat(auto-fill,minmax(min(21rem,100%),1fr))] gap-4';

const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  Home: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
};

interface Props {
  /** The whole fleet. */
  members: MemberView[];
  /** Those to draw, by default all. */
  shown?: MemberView[];
  /** Draws one, with the handle by which it is moved. */
  children(member: MemberView, handle: ReactNode): ReactNode;
}

/** Cards in the user's order, which a drag or the arrow keys change and the hub keeps. */
export function MachineGrid({ members, shown = members, children }: Props): ReactNode {
  const order = useOrderMachines();
  const hint = useId();
  const [drag, setDrag] = useState<{ id: string; over: string } | null>(null);
  const [said, say] = useState('');
  const ids = members.map(({ id }) => id);

  function move({ id, name }: MemberView, place: number): void {
    if (place === ids.indexOf(id)) return;
    order.mutate(ids.filter((other) => other !== id).toSpliced(place, 0, id));
    say(`${visible(name)} is now ${place + 1} of ${ids.length}.`);
  }

  function handleOf(member: MemberView, index: number): ReactNode {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key === 'Escape') setDrag(null);
      const step = STEPS[event.key];
      if (step === undefined) return;
      event.preventDefault();
      const neighbour = shown[Math.max(0, Math.min(shown.length - 1, index + step))] as MemberView;
      move(member, ids.indexOf(neighbour.id));
    };
    // Pointer events, since a browser's own drag and drop does not answer to touch.
    const onPointerDown = ({ currentTarget, pointerId, button }: PointerEvent): void => {
      if (button !== 0) return;
      currentTarget.setPointerCapture(pointerId);
      setDrag({ id: member.id, over: member.id });
    };
    const onPointerMove = ({ clientX, clientY }: PointerEvent): void => {
      const over = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('[data-machine]')?.dataset.machine;
      if (drag && over && over !== drag.over) setDrag({ ...drag, over });
    };
    return (
      <button
        type="button"
        aria-label={`Move ${visible(member.name)}`}
        aria-describedby={hint}
        title="Drag, or use the arrow keys"
        className={`${buttonStyle('icon')} cursor-grab! touch-none active:cursor-grabbing!`}
        {...{ onKeyDown, onPointerDown, onPointerMove }}
        onPointerUp={(): void => void (drag && ids.includes(drag.over) && move(member, ids.indexOf(drag.over)))}
        onLostPointerCapture={(): void => setDrag(null)}
      >
        <GripVertical />
      </button>
    );
  }

  const lookOf = (id: string): string =>
    id === drag?.id ? 'opacity-60' : id === drag?.over ? 'rounded-lg outline-2 outline-link outline-offset-2' : '';
  return (
    <div className="flex flex-col gap-3">
      <Problem error={order.error} />
      <ul aria-label="Machines" className={CARD_GRID}>
        {shown.map((member, index) => (
          <li key={member.id} data-machine={member.id} className={`min-w-0 ${lookOf(member.id)}`}>
            {children(member, shown.length > 1 && handleOf(member, index))}
          </li>
        ))}
      </ul>
      <p id={hint} hidden>
        The arrow keys move it.
      </p>
      <p aria-live="polite" className="sr-only">
        {said}
      </p>
    </div>
  );
}
