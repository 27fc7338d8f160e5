import { FileUp } from 'lucide-react';
import { type ChangeEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { DroppedFile } from '../../../core/data/drop.ts';
import { Button } from '../../ui/button.tsx';
import { Problem } from '../../ui/states.tsx';
import { droppedFiles, pickedFiles } from './pick.ts';

interface Props {
  hint: string;
  /** What it throws is shown. */
  onFiles(files: DroppedFile[]): void;
}

/** Takes a drop anywhere in the window, since a near miss would make the browser leave the page for the file. */
export function DropZone({ hint, onFiles }: Props): ReactNode {
  const [files, folder] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  const [isOver, setOver] = useState(false);
  const [error, setError] = useState<unknown>(null);

  function take(found: Promise<DroppedFile[]>): void {
    setError(null);
    found.then(onFiles).catch(setError);
  }
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') take(droppedFiles(event.dataTransfer));
  });
  useEffect(() => {
    const stop = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(type, (event) => onDrag(event), { signal: stop.signal });
    }
    return (): void => stop.abort();
  }, []);

  function onPick({ target }: ChangeEvent<HTMLInputElement>): void {
    take(Promise.resolve(pickedFiles(target.files ?? [])));
    // So that the same file can be chosen again.
    target.value = '';
  }
  return (
    <div className="flex flex-col gap-2">
      <div
        className={`flex flex-1 flex-col items-center justify-center rounded-lg border border-dashed px-4 py-6 text-center ${isOver ? 'border-accent bg-inset' : 'border-edge'}`}
      >
        <FileUp className="size-6 text-muted" strokeWidth={1.5} />
        <p className="mt-2 font-medium">Drop files, zips or folders</p>
        <p className="mt-0.5 max-w-sm text-muted text-xs">{hint}</p>
        <div className="mt-3 flex flex-wrap justify-center gap-2">
          <Button onClick={(): void => files.current?.click()}>Choose files</Button>
          <Button onClick={(): void => folder.current?.click()}>Choose a folder</Button>
        </div>
        <input ref={files} type="file" multiple hidden onChange={onPick} />
        <input ref={folder} type="file" hidden onChange={onPick} {...{ webkitdirectory: '' }} />
      </div>
      <Problem error={error} />
    </div>
  );
}
