import { Download, FileImage, FileSpreadsheet, Link2, Shapes } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Cell, csvLine } from '../../core/csv.ts';
import { messageOf } from '../../core/errors.ts';
import { LateMenu, LateMenuItem as MenuItem } from '../ui/late-menu.tsx';
import { saveFile } from '../ui/save-file.ts';
import type { Picture } from './picture.ts';

/** Each heading names its unit, and a `Credit` column says whose each row is. What is unknown is undefined. */
export interface Sheet {
  headings: string[];
  rows: Cell[][];
}

interface Props {
  /** Words for the files' names. */
  name: string;
  picture?(): Picture;
  sheet?(): Sheet;
  /** What the link must spell out to open on this same view tomorrow, where a default may have moved. */
  pinned?: Record<string, string | undefined>;
}

const SAID_MS = 2500;

const painter = (): Promise<typeof import('./picture.ts')> => import('./picture.ts');

function csvFile({ headings, rows }: Sheet): Blob {
  // Excel reads a file without the mark as ANSI.
  return new Blob(['\uFEFF', ...[headings, ...rows].map(csvLine)], { type: 'text/csv' });
}

function save(file: Blob, name: string, extension: string): void {
  const stem = `pitwall ${name}`.toLowerCase().replace(/[^a-z\d.]+/g, '-');
  saveFile(file, `${stem.slice(0, 120).replace(/[-.]+$/, '')}.${extension}`);
}

async function copyLink(pinned: Props['pinned']): Promise<string> {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(pinned ?? {})) if (value !== undefined) url.searchParams.set(name, value);
  try {
    await navigator.clipboard.writeText(url.href);
  } catch {
    // A page that is served without TLS has no clipboard.
    window.prompt('Copy this link', url.href);
    return '';
  }
  return 'Link copied';
}

export function ExportMenu({ name, picture, sheet, pinned }: Props): ReactNode {
  const [said, say] = useState('');
  const doing = (action: () => Promise<unknown> | unknown) => async (): Promise<void> => {
    try {
      const outcome = await action();
      say(typeof outcome === 'string' ? outcome : '');
      window.setTimeout(say, SAID_MS, '');
    } catch (error) {
      say(`It could not be exported: ${messageOf(error)}`);
    }
  };
  return (
    <div className="flex items-center gap-2">
      <span role="status" className="text-muted text-xs empty:hidden">
        {said}
      </span>
      <LateMenu
        label={
          <>
            <Download /> Export
          </>
        }
      >
        <MenuItem onSelect={doing(() => copyLink(pinned))}>
          <Link2 /> Copy link
        </MenuItem>
        {picture && (
          <>
            <MenuItem onSelect={doing(async () => save(await (await painter()).pngFile(picture()), name, 'png'))}>
              <FileImage /> PNG
            </MenuItem>
            <MenuItem onSelect={doing(async () => save((await painter()).svgFile(picture()), name, 'svg'))}>
              <Shapes /> SVG
            </MenuItem>
          </>
        )}
        {sheet && (
          <MenuItem onSelect={doing(() => save(csvFile(sheet()), name, 'csv'))}>
            <FileSpreadsheet /> CSV
          </MenuItem>
        )}
      </LateMenu>
    </div>
  );
}
