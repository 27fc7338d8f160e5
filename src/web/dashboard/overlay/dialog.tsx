import { type FormEvent, type ReactNode, useState } from 'react';
import { type DroppedFile, LARGEST_OVERLAY } from '../../../core/data/drop.ts';
import { useIsAdmin } from '../../data/queries.ts';
import { readText, TextField } from '../../fields/fields.tsx';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Problem } from '../../ui/states.tsx';
import { DropZone } from '../imports/drop-zone.tsx';
import { useJobs } from '../imports/jobs.ts';
import { checkFiles } from '../imports/pick.ts';
import { runOf } from './link.ts';
import { FOR_ADMINS } from './source.ts';

interface Props {
  onRun(address: string): void;
  onFiles(files: DroppedFile[]): void;
  onClose(): void;
}

function Sources({ onRun, onFiles }: Props): ReactNode {
  const lacksToken = useJobs().data?.has_github_token === false;
  const [problem, setProblem] = useState<string | null>(null);
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const run = runOf(readText(new FormData(event.currentTarget), 'run') ?? '');
    if (run) onRun(run.address);
    else setProblem('That is not a run. Give its id, or an address that ends in /actions/runs/ and the id.');
  }
  function take(files: DroppedFile[]): void {
    checkFiles(files, LARGEST_OVERLAY, 'Zip them, or import them on the Data page.');
    onFiles(files);
  }
  const hint = lacksToken
    ? 'GitHub gives artifacts only for a token, and the hub has none. Start it with GITHUB_TOKEN, or drop the artifact.'
    : "Its address, or the id of one of InferenceX's. The page's link will name it.";
  return (
    <>
      <form className="space-y-2" onSubmit={submit}>
        <div className="grid grid-cols-[1fr_auto] gap-2 [&>button]:mt-6">
          <TextField
            label="GitHub Actions run"
            name="run"
            required
            hint={hint}
            placeholder="github.com/OWNER/NAME/actions/runs/ID"
          />
          <Button look="primary" type="submit">
            Overlay
          </Button>
        </div>
        <Problem error={problem} />
      </form>
      <DropZone hint="Up to 8 MiB. The hub reads them and keeps nothing, so a link cannot show them." onFiles={take} />
    </>
  );
}

export function OverlayDialog(props: Props): ReactNode {
  const isAdmin = useIsAdmin();
  const description = isAdmin ? 'Draw a run or some files over the chart. Nothing is stored.' : FOR_ADMINS;
  return (
    <Dialog title="Overlay results" description={description} onClose={props.onClose}>
      {isAdmin && <Sources {...props} />}
    </Dialog>
  );
}
