// Which series a changelog's entry is about. It names them as `dsr1-fp8-mi355x-sglang-mtp`, or with stars.
import type { Series } from '../../../core/dashboard/curves.ts';
import { entryOf, type Names } from '../../../core/dashboard/names.ts';
import { AGENTIC } from '../../../core/dashboard/workload.ts';

function fitsStars(pattern: string, text: string): boolean {
  const [head = '', ...rest] = pattern.split('*');
  const tail = rest.pop() ?? '';
  let at = head.length;
  for (const piece of rest) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.startsWith(head) && text.slice(at).endsWith(tail);
}

/** Every way to write its model, precision, hardware and framework. */
function stemsOf({ model, precision, hardware, framework }: Series, names: Names): string[] {
  const models = [model, ...(entryOf(names, 'model', model)?.prefixes ?? [])];
  const frameworks = [framework, ...(entryOf(names, 'framework', framework)?.aliases ?? [])];
  return models.flatMap((one) => frameworks.map((other) => [one, precision, hardware, other].join('-').toLowerCase()));
}

export function isAbout(written: string, series: Series, names: Names): boolean {
  const key = written.trim().toLowerCase();
  const { spec_method, disagg, workload } = series;
  return stemsOf(series, names).some((stem) => {
    if (key.includes('*')) {
      return fitsStars(key, [stem, workload === AGENTIC && AGENTIC, spec_method].filter(Boolean).join('-'));
    }
    if (!`${key}-`.startsWith(`${stem}-`)) return false;
    // Other words name a recipe within the series.
    const words = key.slice(stem.length).split('-');
    return (
      words.includes(AGENTIC) === (workload === AGENTIC) &&
      (words.includes('mtp') || words.includes(spec_method ?? 'mtp')) === (spec_method !== null) &&
      (disagg || !words.includes('disagg'))
    );
  });
}
