// Where an import begins.
import { useMutation } from '@tanstack/react-query';
import { CloudDownload } from 'lucide-react';
import { type FormEvent, type ReactNode, useRef, useState } from 'react';
import type { Gaps } from '../../../../core/data/imports.ts';
import { plural } from '../../../../core/format.ts';
import { DropZone } from '../../../dashboard/imports/drop-zone.tsx';
import { startFetch, useJobs } from '../../../dashboard/imports/jobs.ts';
import { readText, TextField } from '../../../fields/fields.tsx';
import { Button } from '../../../ui/button.tsx';
import { Fold } from '../../../ui/fold.tsx';
import { PANEL } from '../../../ui/panel.tsx';
import { Problem } from '../../../ui/states.tsx';
import { ALL_GAPS, GapField, readGaps } from './gaps.tsx';
import { startUpload } from './uploads.ts';

const FORMATS = "InferenceX's artifacts, dumps and CSV, other benchmarking tools' results, and Pitwall's exports.";

function ByAddress({ takeGaps }: { takeGaps(): Gaps }): ReactNode {
  const { has_github_token, site } = useJobs().data ?? {};
  const form = useRef<HTMLFormElement>(null);
  const start = useMutation({
    mutationFn(source: string) {
      const since = readText(new FormData(form.current as HTMLFormElement), 'since');
      return startFetch({ source, since, flags: takeGaps() });
    },
    // An address may hold a password, which should not stay on the screen.
    onSuccess: (): void => form.current?.reset(),
  });
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    start.mutate(readText(new FormData(event.currentTarget), 'source') ?? '');
  }
  const token = has_github_token === false ? ' A run needs the hub to be started with GITHUB_TOKEN.' : '';
  return (
    <form ref={form} className="flex min-w-0 flex-col gap-3" onSubmit={submit}>
      <div className="grid gap-3 sm:grid-cols-[1fr_10rem]">
        <TextField
          label="Address"
          name="source"
          required
          pattern=".*\S.*"
          placeholder="https://github.com/OWNER/NAME/actions/runs/ID"
          hint={`A GitHub run, an InferenceX site, a gs:// bucket or a file on the web.${token}`}
        />
        <TextField label="From this day on" name="since" type="date" hint="For a site or a bucket." />
      </div>
      <div className="flex flex-wrap gap-2">
        <Button look="primary" type="submit" disabled={start.isPending}>
          Import
        </Button>
        <Button disabled={start.isPending} title={site ?? undefined} onClick={(): void => start.mutate('inferencex')}>
          <CloudDownload /> Import InferenceX's results
        </Button>
      </div>
      <Problem error={start.error} />
      <p className="mt-auto text-muted text-xs">
        An import goes on if you leave this page. Importing again adds only what is new.
      </p>
    </form>
  );
}

export function Intake(): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const [given, setGiven] = useState(0);
  const gapsForm = (): HTMLFormElement => form.current as HTMLFormElement;
  function takeGaps(): Gaps {
    if (!gapsForm().checkValidity())
      throw new Error('A value under "Fill in what the files lack" is not valid. Correct it.');
    return readGaps(gapsForm());
  }
  return (
    <section aria-label="Import" className={`${PANEL} divide-y`}>
      <div className="grid gap-x-6 gap-y-4 p-4 lg:grid-cols-[2fr_3fr]">
        <DropZone hint={FORMATS} onFiles={(files): void => startUpload(files, takeGaps())} />
        <ByAddress takeGaps={takeGaps} />
      </div>
      {/* The count is in the summary, so that a value cannot reach the next import unseen. */}
      <Fold summary={`Fill in what the files lack${given > 0 ? `: ${plural(given, 'value')} given` : ''}`}>
        <form
          ref={form}
          className="space-y-3 p-4"
          onInput={(): void => setGiven(Object.keys(readGaps(gapsForm())).length)}
          onReset={(): void => setGiven(0)}
        >
          <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
            {ALL_GAPS.map((name) => (
              <GapField key={name} name={name} />
            ))}
          </div>
          <div className="flex items-center justify-between gap-4">
            <p className="text-muted text-xs">
              These count only where neither a row nor its file's name says. From a site, only that model is fetched.
            </p>
            <Button type="reset">Clear</Button>
          </div>
        </form>
      </Fold>
    </section>
  );
}
