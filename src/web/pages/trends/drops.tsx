import type { ReactNode } from 'react';
import { plural } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import { Swatch } from '../../charts/swatch.tsx';
import type { ChangeView } from '../../dashboard/view.ts';
import { plainNumber } from '../../fields/amount.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Fold } from '../../ui/fold.tsx';
import { Panel } from '../../ui/panel.tsx';
import { ALL, isRegression, type Mark, marksOf, type Scene } from './lines.ts';
import { Sides } from './side.tsx';
import { useSome } from './some.tsx';
import { changeInWords, titleOf, VERDICTS } from './words.ts';

interface Props {
  scene: Scene;
  change: ChangeView;
}

function Verdict({ mark }: { mark: Mark }): ReactNode {
  if (!mark.drop) return null;
  return (
    <p className="text-[13px] text-muted">
      <span className={`font-semibold tabular-nums ${isRegression(mark) ? 'text-bad' : 'text-ink'}`}>
        {changeInWords(mark.drop)} · {VERDICTS[mark.drop.verdict]}.
      </span>{' '}
      {visible(mark.drop.reason)}
    </p>
  );
}

function DropList({ label, marks, scene, change }: Props & { label: string; marks: Mark[] }): ReactNode {
  const [some, more] = useSome(marks, 5);
  return (
    <>
      <ul aria-label={label} className="divide-y">
        {some.map((mark) => (
          <li key={mark.step.id} className="space-y-1.5 px-4 py-3">
            <div className="flex items-center gap-2 text-[13px]">
              <Swatch look={mark.member.look} />
              <span className="wrap-anywhere flex-1 font-medium">{mark.member.label}</span>
              <button
                type="button"
                aria-label={`Details of ${mark.member.label} on ${mark.step.date}`}
                className="action min-h-6 text-xs"
                onClick={(): void => change({ step: mark.step.id })}
              >
                Details
              </button>
            </div>
            <Verdict mark={mark} />
            <Sides mark={mark} scene={scene} />
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

/** The newest first. Drops that are not shown to be regressions are folded away, each with its reason. */
export function Drops({ scene, change }: Props): ReactNode {
  const dropped = marksOf(scene.shown)
    .filter(({ drop }) => drop)
    .sort((a, b) => b.step.time - a.step.time);
  const [regressions, others] = [dropped.filter(isRegression), dropped.filter((mark) => !isRegression(mark))];
  const hidden = marksOf(scene.all).filter(isRegression).length - regressions.length;
  if (dropped.length + hidden === 0) return null;
  const aside = hidden > 0 && (
    <button type="button" className="action min-h-6" onClick={(): void => change({ series: ALL })}>
      Show {hidden} more in series that are switched off
    </button>
  );
  return (
    <Panel title="Regressions" aside={aside}>
      {regressions.length === 0 && <p className="px-4 py-3 text-[13px] text-muted">None in these series.</p>}
      {regressions.length > 0 && <DropList label="Regressions" marks={regressions} scene={scene} change={change} />}
      {others.length > 0 && (
        <div className="border-t">
          <Fold
            summary={`${plural(others.length, 'other drop')} of more than ${plainNumber(scene.trend.threshold)}%, and why each does not count`}
          >
            <DropList label="Other drops" marks={others} scene={scene} change={change} />
          </Fold>
        </div>
      )}
    </Panel>
  );
}

export function StepDialog({ scene, change, id }: Props & { id: string }): ReactNode {
  const mark = marksOf(scene.all).find(({ step }) => step.id === id);
  if (!mark) return null;
  return (
    <Dialog
      wide={Boolean(mark.drop)}
      title={visible(mark.member.label)}
      description={titleOf(scene)}
      onClose={(): void => change({ step: undefined })}
    >
      <Verdict mark={mark} />
      <Sides mark={mark} scene={scene} isWhole />
    </Dialog>
  );
}
