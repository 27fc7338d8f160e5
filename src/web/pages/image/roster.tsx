import { useLocation } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { MemberView } from '../../../core/fleet/member.ts';
import { whyOutdated } from '../../../core/fleet/outdated.ts';
import { visible } from '../../../core/text.ts';
import { TextField } from '../../fields/fields.tsx';
import { LeftOut } from '../../form/fleet/left-out.tsx';
import { aloneOf, entrantsOf, type Roster } from '../../form/roster.ts';
import { Command, Prose } from '../../ui/command.tsx';
import { checkpointsOf, comfyOn, type Entrant, laneOn, nameOn } from './lanes.ts';
import { CheckpointPicker, ComfyPicker } from './pickers.tsx';

interface ImageRoster extends Roster {
  /** Null until one has been seen. */
  checkpoint: string | null;
  choose(checkpoint: string): void;
  entrants: Entrant[];
}

/** A link can name the checkpoint, as `?checkpoint=…`. `fixed` is what a workflow loads, where no other can take its place. */
export function useImageRoster(members: MemberView[], fixed: string | null): ImageRoster {
  const search = useLocation({ select: ({ searchStr }) => searchStr });
  const [checkpoint, choose] = useState(() => new URLSearchParams(search).get('checkpoint')?.slice(0, 4096) || null);
  const [addresses, setAddresses] = useState<Record<string, string>>({});
  const alone = aloneOf(members);
  const included = entrantsOf(members);
  const present = included.map(({ member }) => member).filter(({ online }) => online);
  const checkpoints = checkpointsOf(present);
  // The suggestion is taken once, so that it does not change under the user as machines come and go.
  if (checkpoint === null && checkpoints[0]) choose(checkpoints[0].name);
  const chosen = fixed ?? checkpoint ?? '';
  const entrants = included.flatMap(({ member, seat }) => {
    const engine = comfyOn(member, chosen, addresses[member.id]);
    return engine ? { member, seat, engine } : [];
  });

  function comfyPicker(entrant: Entrant, beside?: ReactNode): ReactNode {
    const move = (address: string): void => setAddresses({ ...addresses, [entrant.member.id]: address });
    return <ComfyPicker {...entrant} beside={beside} onChange={move} />;
  }

  return {
    checkpoint,
    choose,
    entrants,
    lanes: chosen ? entrants.map(({ seat, engine }) => ({ ...seat, ...laneOn(engine, chosen) })) : [],
    wanted: 'Include at least one machine that has ComfyUI and a checkpoint.',
    picker: (): ReactNode => (
      <>
        {alone && entrants[0] && comfyPicker(entrants[0])}
        {fixed ? (
          <div className="sm:col-span-2">
            <TextField
              label="Models"
              readOnly
              value={visible(fixed)}
              hint="The workflow runs with those that it names."
            />
          </div>
        ) : (
          <CheckpointPicker
            value={chosen}
            checkpoints={checkpoints}
            present={alone ? null : present.length}
            onChange={choose}
          />
        )}
      </>
    ),
    entries(member, _, [clearance]): ReactNode {
      const entrant = entrants.find((one) => one.member === member);
      // An older agent cannot tell of a ComfyUI, even where it has one.
      const outdated = whyOutdated(member, 'image');
      if (outdated)
        return (
          <p className="text-[13px] text-muted">
            <Prose text={outdated} />
          </p>
        );
      if (!entrant) {
        return (
          <p className="text-[13px] text-muted">
            It has no ComfyUI, and takes no part. To install one, run <Command text="pitwall setup" /> there.
          </p>
        );
      }
      const local = nameOn(entrant.engine, chosen);
      return (
        <div className="space-y-1.5">
          {comfyPicker(entrant, clearance?.ready === false && <LeftOut />)}
          {chosen && !fixed && entrant.engine.problem === null && (
            <p className="wrap-anywhere text-muted text-xs">
              {visible(local ? `Has ${local}` : `Does not have ${chosen}`)}
            </p>
          )}
        </div>
      );
    },
  };
}
