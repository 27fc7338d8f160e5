import type { Alternative, FitLabel, FitReport, MachineFit, Speed } from '../../core/fit/report.ts';
import { LEAST_RATIO } from '../../core/fit/verdict.ts';
import { ABSENT, formatBytes, formatCount, formatNumber, formatParameters, plural } from '../../core/format.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { figure, table, text } from '../table.ts';
import { isInteractive, paint } from '../terminal.ts';
import { rowsOf } from '../wrap.ts';
import { memoryLines } from './fit-memory.ts';

const COLOURS = { good: 'green', risk: 'yellow', fail: 'red' } as const;
const VERBS = { good: 'fits on', risk: 'only just fits on', fail: 'does not fit on' };
const KINDS = { discrete: 'GPU memory', unified: 'unified memory', system: 'system memory, on the CPU' };

const badge = (label: FitLabel): string => paint('bold', paint(COLOURS[label], label.toUpperCase()));

/** `lead` is `width` columns, and `body` goes on under its own start. Piped output keeps it on one line. */
function hanging(lead: string, width: number, body: string): string {
  if (!isInteractive(process.stdout)) return lead + body;
  const room = Math.max(20, Math.min(process.stdout.columns || 80, 120) - width - 1);
  return lead + rowsOf(body, room).join(`\n${' '.repeat(width)}`);
}

const titled = (title: string, body: string): string => hanging(`  ${paint('dim', title.padEnd(9))}`, 11, body);

const noteLine = (note: string): string => hanging(`  ${paint('dim', '•')} `, 4, oneLine(note, 2000));

const closingNotes = (notes: string[]): string[] =>
  notes.length > 0 ? ['', paint('bold', 'Notes'), ...notes.map(noteLine)] : [];

/** Never rounded up into the next label. */
function formatRatio({ ratio, label }: MachineFit): string {
  const next = { good: Number.POSITIVE_INFINITY, risk: LEAST_RATIO.good, fail: LEAST_RATIO.risk }[label];
  return ratio >= 10 ? formatNumber(ratio) : Math.min(ratio, next - 0.01).toFixed(2);
}

const where = ({ machine, gpus }: MachineFit): string => oneLine(gpus > 1 ? `${machine} (${gpus} GPUs)` : machine);

function modelLines({ basis, model, settings }: FitReport, isDefaultContext: boolean): string[] {
  const { architecture, quantization, parameters, active_parameters: active, layers, traits } = model;
  const activeShare = active !== null && active !== parameters ? ` (${formatParameters(active)} active)` : '';
  const facts = [architecture, parameters && formatParameters(parameters) + activeShare, quantization];
  const described = [...facts, layers && plural(layers, 'layer'), ...traits].filter(Boolean).join(', ');
  const asked = [
    `${formatCount(settings.context)} tokens of context${isDefaultContext ? ' (--context changes it)' : ''}`,
    plural(settings.streams, 'stream'),
    `${settings.kv_type} cache`,
    !settings.flash_attention && 'no flash attention',
  ];
  return [
    ...(described ? [titled('Model', oneLine(described))] : []),
    ...(basis === 'header' ? [titled('With', asked.filter(Boolean).join(', '))] : []),
  ];
}

function contextLine({ max_context: most, good_context: good }: MachineFit, trained: number | null): string {
  if (most === null) return 'None is short enough';
  const longest = `Up to ${formatCount(most)} tokens${most === trained ? ', all that it was trained for' : ''}`;
  if (good === most) return longest;
  return `${longest}; ${good === null ? 'a risk at any length' : `good up to ${formatCount(good)}`}`;
}

const speedRange = (speed: Pick<Speed, 'low_tok_s' | 'high_tok_s'> | null): string =>
  speed ? `${formatNumber(speed.low_tok_s)}–${formatNumber(speed.high_tok_s)}` : ABSENT;

function speedLines({ speed }: MachineFit): string[] {
  if (!speed) return [];
  const { likely_tok_s, ceiling_tok_s, bandwidth_gb_s, bytes_per_token, full_context: full } = speed;
  const range = paint('bold', `${speedRange(speed)} tok/s`);
  const sum = `${formatNumber(bandwidth_gb_s)} GB/s ÷ ${formatNumber(bytes_per_token / 1e9)} GB a token`;
  return [
    titled('Speed', `${range} for one stream, likely ${formatNumber(likely_tok_s)}`),
    ...(full ? [titled('', `${speedRange(full)} tok/s with all ${formatCount(full.context)} tokens in use`)] : []),
    titled('Ceiling', `${formatNumber(ceiling_tok_s)} tok/s (${sum})`),
  ];
}

function alternativeLines({ label, alternatives }: MachineFit): string[] {
  if (label === 'good') return [];
  const title = label === 'fail' ? 'What would fit' : 'What would leave more room';
  const line = ({ label: reached, peak_bytes, message }: Alternative): string =>
    hanging(`  ${badge(reached)}  ${formatBytes(peak_bytes).padStart(9)}  `, 19, oneLine(message));
  const none = '  No setting or quantisation of this model would. Try a smaller one.';
  return ['', paint('bold', title), ...(alternatives.length > 0 ? alternatives.map(line) : [none])];
}

function machineLines(report: FitReport, fit: MachineFit): string[] {
  const memory = `${formatBytes(fit.usable_bytes)} usable of ${formatBytes(fit.memory_bytes)} of ${KINDS[fit.memory]}`;
  return [
    hanging(
      `${badge(fit.label)}  `,
      6,
      `${oneLine(report.model.name, 200)} ${VERBS[fit.label]} ${paint('bold', where(fit))}${fit.spilled_bytes ? ', partly on the CPU' : ''}`,
    ),
    '',
    ...memoryLines(fit, fit.usable_bytes),
    '',
    titled('Memory', memory),
    titled('Ratio', `${formatRatio(fit)}, usable ÷ peak (good from ${LEAST_RATIO.good}, risk from 1.0)`),
    ...(fit.spilled_bytes ? [titled('Besides', `${formatBytes(fit.spilled_bytes)} in system memory`)] : []),
    ...(report.basis === 'header' ? [titled('Context', contextLine(fit, report.model.trained_context))] : []),
    ...speedLines(fit),
  ];
}

const COMPARISON = [
  text<MachineFit>('Machine', where),
  figure<MachineFit>('Peak', (fit) => formatBytes(fit.peak_bytes)),
  figure<MachineFit>('Usable', (fit) => formatBytes(fit.usable_bytes)),
  figure<MachineFit>('Ratio', formatRatio),
  figure<MachineFit>('Context', (fit) => formatCount(fit.max_context)),
  figure<MachineFit>('tok/s', ({ speed }) => speedRange(speed)),
];

/** These are predictions, so one leads only where its range is clear of the rest. */
function fastestLines({ machines }: FitReport): string[] {
  const able = machines.filter(({ label }) => label !== 'fail');
  const known = able.flatMap((fit) => (fit.speed ? { name: where(fit), ...fit.speed } : []));
  if (known.length < 2) return [];
  const floor = Math.max(...known.map(({ low_tok_s }) => low_tok_s));
  const leaders = known.filter(({ high_tok_s }) => high_tok_s >= floor).map(({ name }) => name);
  const who = leaders.length > 1 ? `Too close to call among ${listSome(leaders)}` : `Likely ${leaders[0]}`;
  const among = known.length < able.length ? ', of those with a prediction' : '';
  return [titled('Fastest', `${who}${among}. A race measures it`)];
}

/** A row for each, and then only what a row cannot hold. */
function comparisonLines(report: FitReport, about: string[]): string[] {
  const { machines } = report;
  const [head, ...rows] = table(COMPARISON, machines);
  const shared = machines[0]?.notes.filter((note) => machines.every(({ notes }) => notes.includes(note))) ?? [];
  const details = machines.flatMap((fit) => {
    const lines = [
      ...alternativeLines(fit).slice(2),
      ...fit.notes.filter((note) => !shared.includes(note)).map(noteLine),
    ];
    const title = fit.label === 'good' ? where(fit) : `${where(fit)}: what would do better`;
    return lines.length > 0 ? ['', paint('bold', title), ...lines] : [];
  });
  return [
    `      ${head}`,
    ...machines.map(({ label }, index) => `${badge(label)}  ${rows[index]}`),
    '',
    titled('For', oneLine(report.model.name, 200)),
    ...about,
    ...fastestLines(report),
    ...details,
    ...closingNotes([...shared, ...report.notes]),
  ];
}

export function fitLines(report: FitReport, isDefaultContext: boolean): string[] {
  const about = modelLines(report, isDefaultContext);
  const [fit, another] = report.machines;
  if (!fit || another) return comparisonLines(report, about);
  const notes = closingNotes([...fit.notes, ...report.notes]);
  return [...machineLines(report, fit), ...about, ...alternativeLines(fit), ...notes];
}
