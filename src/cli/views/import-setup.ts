import { plural } from '../../core/format.ts';
import type { EntryStatus, ImportedMachine, SetupReport } from '../../core/import-report.ts';
import { listAll, oneLine } from '../../core/text.ts';
import { paint } from '../terminal.ts';
import { wrap } from '../wrap.ts';

const STATUSES: Record<EntryStatus, string> = {
  new: 'new',
  changed: 'changed',
  known: 'known',
  removed: 'left out, as you removed it',
};

const line = (indent: string, text: string): string => indent + wrap(oneLine(text, 1500), `${indent}  `);
const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? [title, ...lines, ''] : []);

function machineLines({ name, status, address, excluded, warnings, next_step }: ImportedMachine): string[] {
  return [
    line(
      '  ',
      `${name}: ${[STATUSES[status], address && `at ${address}`, excluded && 'excluded'].filter(Boolean).join(', ')}`,
    ),
    ...warnings.map((warning) => paint('yellow', line('    ', warning))),
    line('    ', `Next step: ${next_step}`),
  ];
}

/** Keys with one reason share a line. */
function unusedLines(unused: SetupReport['without_effect']): string[] {
  return [...new Set(unused.map(({ file }) => file))].flatMap((file) => {
    const own = unused.filter((one) => one.file === file);
    const keysFor = (reason: string): string[] => own.filter((one) => one.reason === reason).map(({ key }) => key);
    const reasons = [...new Set(own.map(({ reason }) => reason))];
    return [line('  ', file), ...reasons.map((reason) => line('    ', `${keysFor(reason).join(', ')}: ${reason}`))];
  });
}

export function setupLines({ machines, models, checkpoints, without_effect }: SetupReport): string[] {
  return [
    ...section('Machines', machines.flatMap(machineLines)),
    ...section(
      'Required models, which `pitwall models sync` downloads',
      models.map(({ name, status }) => line('  ', `${name}: ${STATUSES[status]}`)),
    ),
    ...section(
      'Image checkpoints, which `pitwall checkpoints sync` downloads',
      checkpoints.map(({ filename, label, status }) =>
        line('  ', `${label ? `${label} (${filename})` : filename}: ${STATUSES[status]}`),
      ),
    ),
    ...section('Keys without effect', unusedLines(without_effect)),
  ];
}

/** `Added 3 machines and 2 required models.` Null when nothing was. */
export function setupSummary({ machines, models, checkpoints }: SetupReport, isDryRun: boolean): string | null {
  const lists = { machine: machines, 'required model': models, checkpoint: checkpoints };
  const added = Object.entries(lists).flatMap(([noun, entries]) => {
    const count = entries.filter(({ status }) => status === 'new').length;
    return count > 0 ? [plural(count, noun)] : [];
  });
  return added.length > 0 ? `${isDryRun ? 'Would add' : 'Added'} ${listAll(added)}.` : null;
}
