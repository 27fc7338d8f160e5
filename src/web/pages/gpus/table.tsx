import type { ReactNode } from 'react';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import { type SortedColumn, SortedTable, sheetOf, sortedRows } from '../../dashboard/sorted-table.tsx';
import { useView } from '../../dashboard/view.ts';
import { shapeInWords } from './diagram/scale-up.tsx';
import { creditsOf, figureOf, type Gpu, plain, SPECS, type Spec, textOf } from './specs.ts';

type Column = SortedColumn<Gpu>;

const NAME: Column = {
  ...{ key: 'name', title: 'GPU', isText: true },
  value: ({ label }) => label,
  cell: ({ label, color, isOwn }) => (
    <>
      <span className="mr-2 inline-block size-2 rounded-full" style={{ background: color }} />
      {label}
      {isOwn && <span className="font-normal text-muted"> · yours</span>}
    </>
  ),
};

const columnOf = (spec: Spec): Column => ({
  ...{ key: spec.key, title: spec.label, unit: spec.unit },
  value: (gpu) => figureOf(spec, gpu),
  cell: (gpu) => textOf(spec, gpu),
});

const words = (key: string, title: string, read: (entry: Gpu['entry']) => string | undefined): Column => ({
  ...{ key, title, isText: true },
  value: ({ entry }) => read(entry),
});

const COLUMNS: Column[] = [
  NAME,
  ...SPECS.map(columnOf),
  words('vendor', 'Vendor', ({ vendor }) => vendor),
  words('architecture', 'Architecture', ({ architecture }) => architecture),
  words('memory_type', 'Memory type', ({ specs }) => specs?.memory_type),
  words('link', 'Scale-up link', ({ topology }) => topology?.scale_up),
  words('layout', 'Scale-up layout', ({ topology }) => shapeInWords(topology)),
  words('network', 'Network', ({ topology }) => topology?.scale_out),
  words('nic', 'NIC', ({ topology }) => topology?.nic),
  {
    key: 'rails',
    title: 'Rails',
    value: ({ entry }) => entry.topology?.rails,
    cell: ({ entry }) => plain(entry.topology?.rails ?? 0),
  },
];

const sourcesOf = (gpu: Gpu): string => creditsOf([gpu]).join('; ');

function sheetWith(gpus: readonly Gpu[], columns: Column[], specs: readonly Spec[], terms: string): Sheet {
  const variants = (gpu: Gpu): string =>
    specs
      .flatMap((spec) => (spec.values(gpu).length > 1 ? `${spec.label} ${textOf(spec, gpu)} ${spec.unit}` : []))
      .join('; ');
  const isPriced = specs.some(({ unit }) => unit.includes('$'));
  const more: Column[] = [
    { key: 'variants', title: 'Variants', value: variants },
    ...(isPriced ? [{ key: 'terms', title: 'Price basis', value: ({ usd }: Gpu): string => (usd ? terms : '') }] : []),
  ];
  return sheetOf(gpus, [...columns, ...more], sourcesOf);
}

/** `terms` says what the prices are. */
export const specSheet = (gpus: readonly Gpu[], specs: readonly Spec[], terms = ''): Sheet =>
  sheetWith(gpus, [NAME, ...specs.map(columnOf)], specs, terms);

const NOTE =
  'TFLOPS are dense. Scale-up is one way, and like scale-out is for each GPU. A domain is the GPUs that scale-up links join. A dash is a figure that the registry lacks.';

export function SpecTable({
  gpus,
  terms,
  pinned,
}: {
  gpus: Gpu[];
  terms: string;
  pinned: Record<string, string>;
}): ReactNode {
  const [{ sort }, change] = useView();
  const columns = COLUMNS.filter(({ value }) => gpus.some((gpu) => value(gpu) != null));
  const sheet = (): Sheet => sheetWith(sortedRows(gpus, columns, sort), columns, SPECS, terms);
  return (
    <ChartPanel
      title="Specifications"
      subtitle="Listed figures, not measurements. Their sources are at the foot of the page"
      notes={gpus.some(({ usd }) => usd) ? [NOTE, terms] : [NOTE]}
      credits={[]}
      actions={<ExportMenu name="gpu specifications" sheet={sheet} pinned={pinned} />}
    >
      <SortedTable
        label="GPU specifications"
        {...{ columns, sort }}
        rows={gpus}
        keyOf={({ key }): string => key}
        onSort={(next): void => change({ sort: next }, { replace: true })}
      />
    </ChartPanel>
  );
}
