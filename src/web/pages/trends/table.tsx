import type { ReactNode } from 'react';
import { tagOf } from '../../../core/dashboard/trend/versions.ts';
import { ABSENT } from '../../../core/format.ts';
import { oneLine, visible } from '../../../core/text.ts';
import { Swatch } from '../../charts/swatch.tsx';
import type { ChangeView } from '../../dashboard/view.ts';
import { type Column, Table } from '../../ui/table.tsx';
import { isRegression, type Mark, marksOf, type Scene } from './lines.ts';
import { useSome } from './some.tsx';
import { changeInWords, flagsOf, VERDICTS, valueInWords } from './words.ts';

/** The last of the axis first. It is how a keyboard reaches each point. */
export function StepTable({ scene, change }: { scene: Scene; change: ChangeView }): ReactNode {
  const marks = marksOf(scene.shown).sort((a, b) => (b.step.slot ?? b.step.time) - (a.step.slot ?? a.step.time));
  const [rows, more] = useSome(marks, 50);
  const columns: Column<Mark>[] = [
    {
      title: 'Date',
      note: 'UTC',
      cell: ({ step }): ReactNode => (
        <button type="button" className="action min-h-6 tabular-nums" onClick={(): void => change({ step: step.id })}>
          {step.date}
        </button>
      ),
    },
    {
      title: 'Version',
      note: 'or image',
      cell: ({ step }): ReactNode => (
        <span className="wrap-anywhere whitespace-normal">
          {step.version ? oneLine(tagOf(step.version), 40) : ABSENT}
        </span>
      ),
    },
    {
      title: 'Value',
      note: scene.unit,
      cell: (mark): ReactNode => (
        <span className={mark.value === undefined ? 'whitespace-normal text-muted' : 'tabular-nums'}>
          {valueInWords(mark, scene, false)}
          {flagsOf(mark) && <span className="block whitespace-normal text-warn text-xs">{visible(flagsOf(mark))}</span>}
        </span>
      ),
    },
    {
      title: 'Drop',
      note: 'from the one before',
      cell: (mark): ReactNode => (
        <span className={`whitespace-normal ${isRegression(mark) ? 'font-medium text-bad' : 'text-muted'}`}>
          {mark.drop ? `${changeInWords(mark.drop)} · ${VERDICTS[mark.drop.verdict]}` : ABSENT}
        </span>
      ),
    },
  ];
  const name = ({ member }: Mark): ReactNode => (
    <span className="wrap-anywhere flex items-center gap-2 font-normal">
      <Swatch look={member.look} />
      <span className="self-baseline">{member.label}</span>
    </span>
  );
  return (
    <div className="min-w-0 text-[13px]">
      <Table
        label="Runs"
        heading={{ title: 'Series', cell: name }}
        columns={columns}
        rows={rows}
        keyOf={({ step }): string => step.id}
        instead={(): null => null}
      />
      {more}
    </div>
  );
}
