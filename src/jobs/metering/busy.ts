// Whether something else was using the machine while a point was measured.
import { plural } from '../../core/format.ts';
import { sum } from '../../core/stats.ts';
import { oneLine } from '../../core/text.ts';
import type { Use } from './cpu-use.ts';
import type { Metering } from './figures.ts';
import type { GpuUser } from './gpu-use.ts';

/** CPU time is counted in hundredths of a second, so a shorter point tells nothing. */
const SHORTEST_MS = 500;

/** What others must take: so many cores, and such a share of all. An engine on a GPU needs only a few. */
const ON_CPU = { cores: 0.4, share: 0.1 };
const ON_GPU = { cores: 0.75, share: 0.5 };
const STOLEN_SHARE = 0.1;

/** A program that only keeps memory on a GPU slows nothing. One that sends it work takes this much of a core. */
const GPU_RIVAL_CORES = 0.05;

/** What draws Pitwall's own page, and the cores that it is allowed for that. */
const DRAWS_PAGE =
  /chrom|firefox|safari|webkit|msedge|microsoft edge|brave|opera|vivaldi|headless_shell|web ?co|isolated web|windowserver|^xorg|xwayland|gnome-shell|kwin/i;
const PAGE_CORES = 1;

const UNSEEN = 'programs that cannot be seen from here';

export interface Company {
  users: readonly GpuUser[];
  /** A page of the hub's is open. */
  isWatched: boolean;
}

const nameOf = ({ name }: Use): string => oneLine(name, 40);

function onProcessor({ machine, readings, used }: Metering, { isWatched }: Company): string | null {
  const { cpu } = readings;
  const measuredMs = readings.measuredMs + readings.waitedMs;
  const others = [...cpu.byPid.values()].filter(({ party, isApart }) => party === 'other' && !isApart);
  const pageMs = isWatched ? sum(others.filter(({ name }) => DRAWS_PAGE.test(name)).map(({ cpuMs }) => cpuMs)) : 0;
  const counted =
    pageMs > PAGE_CORES * measuredMs ? others : others.filter(({ name }) => !(isWatched && DRAWS_PAGE.test(name)));
  const byName = new Map<string, number>();
  for (const use of counted) byName.set(nameOf(use), use.cpuMs + (byName.get(nameOf(use)) ?? 0));
  // Under a limit, the rest of the host is most likely on cores that were never the engine's.
  if (machine.host === null && cpu.unseenMs > 0) byName.set(UNSEEN, cpu.unseenMs);

  // A process that is reaped while the list is being read has its whole life put down to its parent.
  const cores = Math.min(sum([...byName.values()]), cpu.restMs ?? Infinity) / measuredMs;
  const least = used?.length ? ON_GPU : ON_CPU;
  if (cores < Math.max(least.cores, least.share * machine.cores)) return null;
  const [[most = UNSEEN] = []] = [...byName].sort(([, a], [, b]) => b - a);
  return (
    `Other programs kept ${cores.toFixed(1)} of the ${plural(machine.cores, 'core')} busy while this was measured, most of all ` +
    `${most}, so the engine may have had less than it could use. Stop them, or wait for them, and run this again.`
  );
}

function onGpu({ machine, readings, used }: Metering, { users, isWatched }: Company): string | null {
  for (const { gpu, pid } of users.filter((user) => used?.includes(user.gpu))) {
    const use = readings.cpu.byPid.get(pid);
    if (use?.party !== 'other' || use.cpuMs < GPU_RIVAL_CORES * (readings.measuredMs + readings.waitedMs)) continue;
    if (isWatched && DRAWS_PAGE.test(use.name)) continue;
    return (
      `Another program, ${nameOf(use)}, was at work on the ${machine.gpus?.[gpu]?.name} while this was measured. That ` +
      "slows the engine, and adds to the GPU's energy and memory. Stop it, and run this again."
    );
  }
  return null;
}

function stolen({ readings: { cpu } }: Metering): string | null {
  const share = cpu.stolenMs / cpu.machineMs;
  if (!(share >= STOLEN_SHARE)) return null;
  return (
    `This virtual machine waited for its cores ${Math.round(100 * share)}% of the time, because its host gave them to ` +
    'other guests or its CPU credits ran out. Run this again later, or on an instance with dedicated cores.'
  );
}

export function busyMachine(metering: Metering, company: Company): string | null {
  if (metering.readings.measuredMs < SHORTEST_MS) return null;
  return onGpu(metering, company) ?? onProcessor(metering, company) ?? stolen(metering);
}
