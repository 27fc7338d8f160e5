import type { ReactNode } from 'react';
import type { Series } from '../../../core/dashboard/curves.ts';
import { ASPECTS, distinct } from '../../../core/dashboard/differences.ts';
import type { Names } from '../../../core/dashboard/names.ts';
import { listSome, visible } from '../../../core/text.ts';

interface Props {
  yours: Series[];
  theirs: Series[];
  names: Names;
}

/** What each side measured, with what differs marked. */
export function Sides({ yours, theirs, names }: Props): ReactNode {
  return (
    <table className="w-full text-left text-[13px] [&_:is(td,th)]:py-0.5 [&_:is(td,th)]:align-baseline">
      <caption className="sr-only">How yours and theirs were measured</caption>
      <thead>
        <tr className="text-xs *:font-medium">
          <td />
          <th scope="col">Yours</th>
          <td />
          <th scope="col">Theirs</th>
        </tr>
      </thead>
      <tbody>
        {ASPECTS.map(({ title, of }) => {
          const [own = [], other = []] = [yours, theirs].map((side) => distinct(side.map((one) => of(one, names))));
          const isSame = distinct([...own, ...other]).length === 1;
          return (
            <tr key={title} className={isSame ? 'text-muted' : ''}>
              <th scope="row" className="w-20 pr-3 font-normal text-muted">
                {title}
              </th>
              <td className="wrap-anywhere">{visible(listSome(own, 3))}</td>
              <td className={`w-8 text-center ${isSame ? '' : 'font-semibold text-warn'}`}>{isSame ? '=' : '≠'}</td>
              <td className="wrap-anywhere">{visible(listSome(other, 3))}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
