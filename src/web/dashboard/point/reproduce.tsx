import { type ReactNode, useState } from 'react';
import type { Point, Series } from '../../../core/dashboard/curves.ts';
import { entryOf } from '../../../core/dashboard/names.ts';
import type { PointDetail } from '../../../core/dashboard/point-detail.ts';
import { concurrenciesOf, reproductionOf } from '../../../core/dashboard/reproduce.ts';
import { commandLine } from '../../../core/shell-words.ts';
import { TextField } from '../../fields/fields.tsx';
import { Segments } from '../../fields/toggles.tsx';
import { Command, Prose } from '../../ui/command.tsx';
import type { Field } from '../field.ts';
import { Note, Section } from './section.tsx';

interface Props {
  point: Point;
  series: Series;
  field: Pick<Field, 'names' | 'curves'>;
  detail?: PointDetail;
}

const TITLE = 'Run this workload on your machine';

const EXTENTS = [
  { key: 'point', label: 'This point' },
  { key: 'curve', label: 'Whole curve' },
] as const;

/** A path on the source's own cluster names nothing here. */
const isRepository = (name: string | null | undefined): name is string => /^[\w.-]+\/[\w.-]+$/.test(name ?? '');

export function Reproduce({ point, series, field, detail }: Props): ReactNode {
  const [model, setModel] = useState('');
  const [url, setUrl] = useState('');
  const [extent, setExtent] = useState<'point' | 'curve'>('point');
  const curve = field.curves.points.filter((one) => one.series === series.key);
  const hasCurve = point.rate === null && concurrenciesOf(curve).length > 1;
  const found = reproductionOf(series, point, detail, hasCurve && extent === 'curve' ? curve : undefined);
  if ('obstacle' in found) {
    return (
      <Section title={TITLE}>
        <p className="text-muted">It cannot be reproduced. {found.obstacle}</p>
      </Section>
    );
  }

  const known = [detail?.model_raw, ...(entryOf(field.names, 'model', series.model)?.paths ?? [])];
  const theirs = known.find(isRepository) ?? series.model;
  const lane = ['--model', model.trim() || theirs, ...(url.trim() ? ['--url', url.trim()] : [])];
  return (
    <Section
      title={TITLE}
      aside={hasCurve && <Segments label="Loads" options={EXTENTS} value={extent} onChange={setExtent} />}
    >
      <Command block text={commandLine(['pitwall', 'sweep', ...lane, ...found.flags])} />
      <div className="grid gap-x-4 gap-y-2 sm:grid-cols-2">
        <TextField
          label="Your model"
          placeholder={theirs}
          value={model}
          onChange={({ target }): void => setModel(target.value)}
        />
        <TextField
          label="Your engine's address"
          placeholder="Found on this machine"
          value={url}
          onChange={({ target }): void => setUrl(target.value)}
        />
      </div>
      <Note>
        <Prose text={found.notes.join(' ')} />
      </Note>
    </Section>
  );
}
