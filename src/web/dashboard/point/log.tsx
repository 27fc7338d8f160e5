import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import type { PointDetail, ServerLog } from '../../../core/dashboard/point-detail.ts';
import { formatCount, plural } from '../../../core/format.ts';
import { oneLine } from '../../../core/text.ts';
import { SelectField, TextField } from '../../fields/fields.tsx';
import { Button } from '../../ui/button.tsx';
import { saveFile } from '../../ui/save-file.ts';
import { Scroller } from '../../ui/scroller.tsx';
import { Pending } from '../../ui/states.tsx';
import { dashboardQuery } from '../data.ts';
import { linesOf, matching } from './log-lines.ts';
import { Note } from './section.tsx';

/** A log may have 100,000 lines, and a page that held them all would stall. */
const PAGE = 200;

function download({ name, text }: ServerLog): void {
  const stem = name.replace(/\.log$/, '').replace(/[^\w.-]+/g, '-');
  saveFile(new Blob([text]), `${stem.slice(0, 180)}.log`);
}

function Reader({ log }: { log: ServerLog }): ReactNode {
  const [typed, setTyped] = useState('');
  const [asked, setPage] = useState(0);
  const wanted = useDeferredValue(typed);
  const all = useMemo(() => linesOf(log.text), [log]);
  const lines = useMemo(() => matching(all, wanted), [all, wanted]);
  const last = Math.max(0, Math.ceil(lines.length / PAGE) - 1);
  const page = Math.min(asked, last);
  const shown = lines.slice(page * PAGE, (page + 1) * PAGE);
  const moves = { Start: 0, Back: Math.max(0, page - 1), Next: Math.min(last, page + 1), End: last };
  return (
    <>
      <div className="flex flex-wrap items-end gap-2">
        <div className="flex-1 basis-48">
          <TextField
            type="search"
            label="Lines that hold"
            value={typed}
            onChange={({ target }): void => {
              setTyped(target.value);
              setPage(0);
            }}
          />
        </div>
        {last > 0 &&
          Object.entries(moves).map(([name, to]) => (
            <Button key={name} aria-disabled={to === page} onClick={(): void => setPage(to)}>
              {name}
            </Button>
          ))}
        <Button onClick={(): void => download(log)}>Download</Button>
      </div>
      <Scroller key={`${page} ${wanted}`} label="Log" className="h-80 rounded-md bg-inset py-2 font-mono text-xs">
        {shown.map(({ number, text }) => (
          <div key={number} className="flex gap-3 px-2">
            <span className="w-11 shrink-0 select-none text-right text-muted">{number}</span>
            <span className="wrap-anywhere min-w-0 whitespace-pre-wrap">{text}</span>
          </div>
        ))}
      </Scroller>
      <p role="status" className="text-muted text-xs">
        {last > 0 && `${formatCount(page * PAGE + 1)} to ${formatCount(page * PAGE + shown.length)} of `}
        {plural(lines.length, wanted ? 'matching line' : 'line')}.
        {log.omitted > 0 && ` ${plural(log.omitted, 'character')} in its middle were not imported.`}
      </p>
    </>
  );
}

export function Logs({ detail }: { detail: PointDetail }): ReactNode {
  const { logs, is_log_by_name } = detail;
  const [chosen, choose] = useState<string>();
  const head = logs.find(({ id }) => id === chosen) ?? logs[0];
  const query = useQuery({
    ...dashboardQuery<ServerLog>('log', head ? { id: head.id } : null),
    refetchInterval: false,
  });
  return (
    <>
      {logs.length > 1 ? (
        <SelectField label="File" value={head?.id} onChange={({ target }): void => choose(target.value)}>
          {logs.map(({ id, name }) => (
            <option key={id} value={id}>
              {oneLine(name)}
            </option>
          ))}
        </SelectField>
      ) : (
        <p className="wrap-anywhere text-muted text-xs">{oneLine(head?.name ?? '')}</p>
      )}
      {query.data ? <Reader key={head?.id} log={query.data} /> : <Pending what="The log" query={query} />}
      {is_log_by_name && (
        <Note>Its row names no job. This is from a job of its run whose name has the same configuration and load.</Note>
      )}
    </>
  );
}
