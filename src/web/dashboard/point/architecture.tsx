import { ArrowDown, ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { entryOf, type Names } from '../../../core/dashboard/names.ts';
import { plural } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import { type Block, type Box, blocksOf, endsOf, summaryOf } from './blocks.ts';
import { FoldedSection, Note } from './section.tsx';

const COLUMNS = 32;
const MOST_DRAWN = 1024;

/** A square for each expert. Which are chosen differs from token to token, so the filled ones are only spread out. */
function Experts({ count, active }: NonNullable<Block['experts']>): ReactNode {
  if (count > MOST_DRAWN || active > count) return null;
  const chosen = new Set(
    Array.from({ length: active }, (_, at) => Math.floor(((at + ((at * 0.618) % 1)) * count) / active)),
  );
  const squares = (isChosen: boolean): string =>
    Array.from({ length: count }, (_, at) => at)
      .filter((at) => chosen.has(at) === isChosen)
      .map((at) => `M${(at % COLUMNS) * 6} ${Math.floor(at / COLUMNS) * 6}h5v5h-5z`)
      .join('');
  return (
    <svg
      aria-hidden="true"
      viewBox={`0 0 ${COLUMNS * 6} ${Math.ceil(count / COLUMNS) * 6}`}
      className="mx-auto mt-1.5 w-full max-w-48"
    >
      <path d={squares(false)} className="fill-line" />
      <path d={squares(true)} className="fill-link" />
    </svg>
  );
}

function Part({ box, children }: { box: Box; children?: ReactNode }): ReactNode {
  return (
    <div className="wrap-anywhere rounded-md border border-edge bg-panel px-3 py-1.5 text-center">
      <p className="font-medium">{visible(box.title)}</p>
      {box.details.map((detail) => (
        <p key={detail} className="text-muted text-xs tabular-nums">
          {detail}
        </p>
      ))}
      {children}
    </div>
  );
}

const Down = (): ReactNode => <ArrowDown className="mx-auto my-1 size-4 text-muted" />;

function Layers({ block }: { block: Block }): ReactNode {
  return (
    <div className="rounded-lg bg-inset p-3">
      <p className="mb-2 font-medium text-muted text-xs">{plural(block.layers, 'layer')}</p>
      <div className="grid items-center gap-1.5 sm:grid-cols-[1fr_auto_1fr]">
        <div className="space-y-1.5">
          {block.attention.map((box) => (
            <Part key={box.title} box={box} />
          ))}
        </div>
        <ArrowRight className="mx-auto size-4 text-muted max-sm:rotate-90" />
        <Part box={block.feedForward}>{block.experts && <Experts {...block.experts} />}</Part>
      </div>
    </div>
  );
}

/** The path of a token through the model. Nothing where the registry has no figures for it. */
export function ArchitectureSection({ model, names }: { model: string; names: Names }): ReactNode {
  const { architecture, sources = [] } = entryOf(names, 'model', model) ?? {};
  if (!architecture) return null;
  const blocks = blocksOf(architecture);
  const [first, last] = endsOf(architecture);
  return (
    <FoldedSection title="Model architecture" aside={summaryOf(architecture)}>
      {blocks.length > 0 ? (
        <figure aria-label="The path of a token through the model" className="mx-auto max-w-xl">
          <div className="mx-auto max-w-60">
            <Part box={first} />
          </div>
          {blocks.map((block) => (
            <div key={block.feedForward.title}>
              <Down />
              <Layers block={block} />
            </div>
          ))}
          <Down />
          <div className="mx-auto max-w-60">
            <Part box={last} />
          </div>
        </figure>
      ) : (
        <Note>The registry does not give its layers, so there is no diagram.</Note>
      )}
      {sources.length > 0 && <Note>From the registry, after: {visible(sources.join('; '))}.</Note>}
    </FoldedSection>
  );
}
