import { type ReactNode, useState } from 'react';
import { Swatch } from '../../charts/swatch.tsx';
import { type ChangeView, listed } from '../../dashboard/view.ts';
import { Check } from '../../fields/toggles.tsx';
import { ALL, isRegression, type Line, NONE, type Scene } from './lines.ts';

const LINK = 'action min-h-6 px-1.5 text-xs';

export function Legend({ scene: { all, shown }, change }: { scene: Scene; change: ChangeView }): ReactNode {
  // Those that were on at first stay on top, so that no row moves under the pointer.
  const [first] = useState(() => new Set(shown.map(({ member }) => member.series.key)));
  const rankOf = ({ member }: Line): number => Number(!first.has(member.series.key));
  function put(line: Line, isOn: boolean): void {
    const next = all.filter((one) => (one === line ? isOn : shown.includes(one)));
    change({ series: listed(next.map(({ member }) => member.series.key)) ?? NONE });
  }
  return (
    <fieldset
      aria-label="Series"
      className="relative max-h-64 min-w-0 overflow-y-auto px-4 py-2 max-lg:border-t lg:max-h-[26rem] lg:border-l"
    >
      {all.length > 1 && (
        <div className="mb-1 flex items-center">
          <span className="flex-1 text-muted text-xs tabular-nums">
            {shown.length} of {all.length} series
          </span>
          <button type="button" className={LINK} onClick={(): void => change({ series: ALL })}>
            All
          </button>
          <button type="button" className={LINK} onClick={(): void => change({ series: NONE })}>
            None
          </button>
        </div>
      )}
      {all
        .toSorted((a, b) => rankOf(a) - rankOf(b))
        .map((line) => {
          const { series, label, look } = line.member;
          const regressions = line.marks.filter(isRegression).length;
          const name = (
            <>
              <Swatch look={look} />
              <span
                className={`wrap-anywhere min-w-0 flex-1 py-1 leading-tight ${shown.includes(line) ? '' : 'text-muted'}`}
              >
                {label}
              </span>
              {regressions > 0 && (
                <span className="whitespace-nowrap text-bad text-xs tabular-nums">
                  <span aria-hidden="true">▼</span> {regressions}
                  <span className="sr-only"> regressed</span>
                </span>
              )}
            </>
          );
          return (
            <Check
              key={series.key}
              label={name}
              isOn={shown.includes(line)}
              onChange={(isOn): void => put(line, isOn)}
            />
          );
        })}
    </fieldset>
  );
}
