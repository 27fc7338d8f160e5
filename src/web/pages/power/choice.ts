// What a link asks of a recording, brought to the nearest that there is.
import { shadeOf, type Theme } from '../../../core/colors.ts';
import { entryOf, labelOf, type Names } from '../../../core/dashboard/names.ts';
import { hardwareColor, type Look, SHAPE_PATHS, type Shape } from '../../../core/dashboard/palette.ts';
import { QUANTITY_KEYS, type Quantity } from '../../../core/dashboard/power/quantities.ts';
import type { Device, Power } from '../../../core/dashboard/power/schema.ts';
import { dashesOf } from '../../../core/strokes.ts';
import { listOf, oneOf, type View } from '../../dashboard/view.ts';
import { GREY } from '../../fleet/colors.ts';

export interface Line extends Device {
  label: string;
  look: Look;
  tdp: number | undefined;
}

export interface Choice {
  all: Line[];
  lines: Line[];
  /** Those that any device read, and those that are drawn. */
  quantities: Quantity[];
  drawn: Quantity[];
  /** The one in the table. */
  tabled: Quantity;
  /** What the user says that the GPUs are, where the recording does not. */
  assumed: string | undefined;
  limits: { label: string; watts: number }[];
}

const MOST_AT_FIRST = 16;
/** Eight GPUs are more than there are dashes. */
const SHAPES = Object.keys(SHAPE_PATHS) as Shape[];
const SELDOM: Quantity[] = ['memory_clock_mhz', 'memory_temperature_c'];

export const isGpu = ({ key }: Device): boolean => key !== 'cpu';

function some<T>(all: T[], keyOf: (one: T) => string, list: string | undefined, usual: T[]): T[] {
  const asked = all.filter((one) => listOf(list).includes(keyOf(one)));
  return asked.length > 0 ? asked : usual.length > 0 ? usual : all;
}

export function choiceOf({ devices }: Power, view: View, names: Names, theme: Theme): Choice {
  const isOpen = devices.some((device) => isGpu(device) && device.hardware === null);
  const assumed = isOpen && entryOf(names, 'gpu', view.gpu ?? null)?.tdp_w ? view.gpu : undefined;
  const gpus = devices.filter(isGpu);
  const all = devices.map((device, at): Line => {
    const hardware = isGpu(device) ? (device.hardware ?? assumed ?? null) : null;
    // Eight of one model would be eight shades of one green.
    const own = gpus.length > 1 ? shadeOf(250 + 137.5 * at, at % 3, theme) : hardwareColor(hardware, names, theme);
    const look: Look = {
      color: isGpu(device) ? own : GREY,
      shape: SHAPES[at % SHAPES.length] as Shape,
      dashes: dashesOf(at),
    };
    return { ...device, hardware, look, label: device.name, tdp: entryOf(names, 'gpu', hardware)?.tdp_w };
  });
  const lines = some(all, ({ key }) => key, view.show, all.slice(0, MOST_AT_FIRST));
  const quantities = QUANTITY_KEYS.filter((quantity) => lines.some(({ traces }) => traces[quantity]));
  const limits = lines.flatMap(({ hardware, tdp, traces }) =>
    tdp && traces.power_w ? [[hardware, { label: labelOf(names, 'gpu', hardware), watts: tdp }] as const] : [],
  );
  return {
    ...{ all, lines, quantities, assumed, limits: [...new Map(limits).values()] },
    drawn: some(
      quantities,
      (one) => one,
      view.draw,
      quantities.filter((one) => !SELDOM.includes(one)),
    ),
    tabled: oneOf(view.table, quantities) ?? quantities[0] ?? 'power_w',
  };
}
