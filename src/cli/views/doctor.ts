import wrapAnsi from 'wrap-ansi';
import type { EngineInfo } from '../../core/catalog.ts';
import type { Diagnosis } from '../../core/doctor.ts';
import { describeProbe } from '../../core/fleet/torch-words.ts';
import { plural } from '../../core/format.ts';
import { engineName } from '../../core/lane-names.ts';
import type { Problem } from '../../core/machine.ts';
import { listAll, oneLine } from '../../core/text.ts';
import { table, text } from '../table.ts';
import { paint } from '../terminal.ts';
import { DATABASES } from './db.ts';
import { machineLines, reportWidth } from './machine.ts';

const COLOURS = { error: 'red', warning: 'yellow', note: 'cyan' } as const;
const INDENT = '    ';
const UNBROKEN = '\u00a0';

const ENGINE_COLUMNS = [
  text<EngineInfo>('Address', ({ address }) => engineName(address)),
  text<EngineInfo>('Engine', ({ framework, version, problem, control }) => {
    if (control?.state === 'stopped') return `${control.name}, stopped`;
    return problem ? 'cannot be used' : [framework ?? 'OpenAI-compatible', version].filter(Boolean).join(' ');
  }),
  text<EngineInfo>('Serves', ({ kind, models, problem }) =>
    problem ? '' : plural(models.length, kind === 'comfyui' ? 'checkpoint' : 'model'),
  ),
];

/** A command is never broken, so that it can be copied. */
function problemLines({ code, severity, message }: Problem): string[] {
  const prose = oneLine(message, 4000).replace(/`[^`]+`/g, (command) => command.replaceAll(' ', UNBROKEN));
  const rows = wrapAnsi(prose, reportWidth() - INDENT.length)
    .replaceAll(UNBROKEN, ' ')
    .split('\n');
  return [
    `  ${paint(COLOURS[severity], severity)} ${paint('dim', oneLine(code))}`,
    ...rows.map((row) => INDENT + row),
    '',
  ];
}

function verdictOf(problems: Problem[]): string {
  const counts = Object.keys(COLOURS).flatMap((severity) => {
    const count = problems.filter((problem) => problem.severity === severity).length;
    return count > 0 ? [plural(count, severity)] : [];
  });
  return counts.length > 0 ? `${listAll(counts)}.` : paint('green', 'No problems found.');
}

function probeLines(engines: readonly EngineInfo[]): string[] {
  const lines = engines.flatMap(({ control }) =>
    control?.torch?.probe ? `  ${control.name}: ${oneLine(describeProbe(control.torch.probe), 400)}` : [],
  );
  return lines.length > 0 ? [paint('bold', 'Probes'), ...lines, ''] : [];
}

export function diagnosisLines({ machine, engines, problems, store }: Diagnosis): string[] {
  return [
    ...machineLines(machine),
    '',
    paint('bold', 'Engines'),
    ...table(ENGINE_COLUMNS, engines)
      .slice(1)
      .map((line) => `  ${line}`),
    '',
    ...probeLines(engines),
    ...(store ? [paint('bold', 'Store'), `  ${DATABASES[store.kind]} at ${oneLine(store.location, 2000)}`, ''] : []),
    ...(problems.length > 0 ? [paint('bold', 'Problems'), ...problems.flatMap(problemLines)] : []),
    verdictOf(problems),
  ];
}
