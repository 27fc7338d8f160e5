import { Link } from '@tanstack/react-router';
import { Download, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { BUILTIN, DEFAULT_CONTEXT } from '../../../core/defaults.ts';
import type { Lane } from '../../../core/spec.ts';
import { useStartRun } from '../../data/actions.ts';
import { useMachines } from '../../data/queries.ts';
import { AddMachineLink } from '../../fleet/add-link.tsx';
import { type Choice, choicesOf, engineLabel, isAmong, laneOf, modelLabel } from '../../fleet/engines.ts';
import { LaneFit } from '../../form/lane-fit.tsx';
import { Button, buttonStyle } from '../../ui/button.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { Pending, Problem } from '../../ui/states.tsx';

const TRAINED_MODEL = 'hf:HuggingFaceTB/SmolLM2-360M-Instruct-GGUF:Q8_0';
const MOST_OFFERED = 4;
/** What a race with no settings takes. */
const RACE_ROOM = { context: DEFAULT_CONTEXT, streams: 1 };

/** What the first lap would not do unasked: load other models, and download one. */
export function NextSteps({ raced }: { raced: Lane[] }): ReactNode {
  const machines = useMachines();
  if (!machines.data) return <Pending what="The list of engines" query={machines} />;
  const engines = machines.data.machines.find(({ own }) => own)?.engines;
  if (!engines) return null;
  const trained = choicesOf(engines).filter(({ model }) => !model.synthetic);
  const others = trained.filter((choice) => !isAmong(choice, raced));
  // The first lap's own model comes along as the yardstick.
  const offered = [...trained.filter((choice) => isAmong(choice, raced)), ...others.slice(0, MOST_OFFERED)];
  return (
    <div className="grid gap-4 lg:grid-cols-3">
      <Offer title="Race your other models">
        {others.length > 0 ? <RaceFound choices={offered} /> : <NoneFound />}
      </Offer>
      <Offer title="Try a small trained model">
        <DownloadTrained problem={engines.find(({ address }) => address === BUILTIN)?.problem ?? null} />
      </Offer>
      <Offer title="Race another machine">
        <p className="flex-1 text-muted">
          Paste one command on it, and the same prompt streams from both, side by side.
        </p>
        <AddMachineLink />
      </Offer>
      <p className="col-span-full text-center text-[13px] text-muted">
        You can also time ComfyUI in{' '}
        <Link to="/image" hash="new" className="link">
          an image race
        </Link>
        , or the processor alone in{' '}
        <Link to="/compute" hash="new" className="link">
          a compute race
        </Link>
        .
      </p>
    </div>
  );
}

function Offer({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className={`${PANEL} flex flex-col items-start gap-2.5 p-4 text-[13px] leading-relaxed`}>
      <h2 className="font-semibold text-sm">{title}</h2>
      {children}
    </section>
  );
}

function FormLink({ children }: { children: ReactNode }): ReactNode {
  return (
    <Link to="/race" hash="new" className={buttonStyle()}>
      {children}
    </Link>
  );
}

function NoneFound(): ReactNode {
  return (
    <>
      <p className="flex-1 text-muted">
        No other models were found. Start Ollama, vLLM, llama.cpp or LM Studio on its usual port, or name any server
        with <code>pitwall up --engine URL</code>.
      </p>
      <FormLink>Set up a race</FormLink>
    </>
  );
}

function RaceFound({ choices }: { choices: Choice[] }): ReactNode {
  const start = useStartRun();
  const [dropped, setDropped] = useState<Lane[]>([]);
  const kept = choices.filter((choice) => !isAmong(choice, dropped));
  function toggle(toggled: Choice): void {
    setDropped(choices.filter((choice) => isAmong(choice, dropped) !== (choice === toggled)).map(laneOf));
  }
  return (
    <>
      <div className="w-full flex-1 space-y-1">
        {choices.map((choice) => (
          <div
            key={choice.engine.address + choice.model.name}
            className="flex min-h-6 items-start justify-between gap-3"
          >
            <label className="flex min-w-0 gap-2.5 pt-px">
              <input
                type="checkbox"
                className="mt-0.5 size-4 shrink-0"
                checked={kept.includes(choice)}
                onChange={(): void => toggle(choice)}
              />
              <span className="wrap-anywhere">
                {modelLabel(choice.model)} <span className="text-muted">on {engineLabel(choice.engine)}</span>
              </span>
            </label>
            <LaneFit choice={choice} room={RACE_ROOM} terse />
          </div>
        ))}
      </div>
      <Problem error={start.error} />
      <div className="flex flex-wrap gap-2">
        <Button
          look="primary"
          disabled={kept.length === 0 || start.isPending}
          onClick={(): void => start.mutate({ kind: 'race', lanes: kept.map(laneOf) })}
        >
          <Play /> Race these
        </Button>
        <FormLink>Choose others</FormLink>
      </div>
    </>
  );
}

function DownloadTrained({ problem }: { problem: string | null }): ReactNode {
  const start = useStartRun();
  return (
    <>
      <p className="flex-1 text-muted">
        Download SmolLM2 360M Instruct (Q8_0, about 370 MiB) from Hugging Face, and watch it write on the built-in
        engine.
      </p>
      <Problem error={problem ?? start.error} />
      <Button
        look="primary"
        disabled={problem !== null || start.isPending}
        onClick={(): void => start.mutate({ kind: 'race', lanes: [{ engine: BUILTIN, model: TRAINED_MODEL }] })}
      >
        <Download /> Download and race
      </Button>
    </>
  );
}
