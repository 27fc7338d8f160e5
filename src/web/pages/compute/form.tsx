import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import {
  ALGORITHM_NAMES,
  ALGORITHMS,
  type Algorithm,
  COMPUTE_DEFAULTS,
  COMPUTE_LIMITS,
  PRIMES,
} from '../../../core/compute/defaults.ts';
import { formatN } from '../../../core/compute/words.ts';
import { BUILTIN, LIMITS } from '../../../core/defaults.ts';
import type { MemberView } from '../../../core/fleet/member.ts';
import { formatCount, plural } from '../../../core/format.ts';
import { toCount } from '../../../core/numbers.ts';
import type { SpecInput } from '../../../core/spec.ts';
import { visible } from '../../../core/text.ts';
import { request } from '../../data/http.ts';
import { useHubBusy } from '../../data/live.ts';
import { NumberField, readNumber, readText, SelectField, TextField } from '../../fields/fields.tsx';
import { LeftOut } from '../../form/fleet/left-out.tsx';
import type { Settle } from '../../form/fleet/use-preflight.ts';
import { entrantsOf, type Roster } from '../../form/roster.ts';
import { RunForm } from '../../form/run-form.tsx';
import { Problem } from '../../ui/states.tsx';

type ComputeInput = Extract<SpecInput, { kind: 'compute' }>;

const LEAST_N = 2;
const N_RULE = `A whole number from ${LEAST_N} to ${formatN(COMPUTE_LIMITS.n)}, such as 1e9 or 1,000,000,000.`;

function readN(text: string): number | null {
  const n = toCount(text);
  return Number.isInteger(n) && n >= LEAST_N && n <= COMPUTE_LIMITS.n ? n : null;
}

function toSpec(form: FormData): ComputeInput {
  return {
    kind: 'compute',
    lanes: [],
    algorithm: readText(form, 'algorithm') as Algorithm,
    // Until Auto N has been asked, the machines are checked for the least.
    n: readN(readText(form, 'n') ?? '') ?? LEAST_N,
    threads: readNumber(form, 'threads'),
    repeat: readNumber(form, 'repeat'),
    warmup: readNumber(form, 'warmup'),
  };
}

async function askAutoN({ algorithm, threads = null, lanes }: ComputeInput): Promise<number> {
  const names = lanes.flatMap(({ machine }) => machine ?? []);
  const machines = names.length > 0 ? names : undefined;
  return (await request<{ n: number }>('POST', '/api/compute/auto-n', { algorithm, threads, machines })).n;
}

const AUTO_N: Settle = {
  doing: 'Timing a short trial, to choose N…',
  finish: async (spec): Promise<SpecInput> => ({ ...(spec as ComputeInput), n: await askAutoN(spec as ComputeInput) }),
};

function rosterOf(members: MemberView[]): Roster {
  return {
    lanes: entrantsOf(members).map(({ seat }) => ({ ...seat, engine: BUILTIN, model: PRIMES })),
    wanted: 'Include at least one machine.',
    entries: ({ machine }, _, [clearance]): ReactNode => (
      <p className="flex items-start justify-between gap-3 text-[13px] text-muted">
        {machine ? visible(`${machine.cpu} · ${plural(machine.cores, 'thread')}`) : 'Its processor is not known yet.'}
        {clearance?.ready === false && <LeftOut />}
      </p>
    ),
  };
}

function NField({
  members,
  text,
  onChange,
}: {
  members: MemberView[];
  text: string;
  onChange(text: string): void;
}): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const auto = useMutation({ mutationFn: askAutoN, onSuccess: (n) => onChange(formatCount(n)) });
  const isWrong = text.trim() !== '' && readN(text) === null;
  useEffect(() => input.current?.setCustomValidity(isWrong ? N_RULE : ''), [isWrong]);
  const present = entrantsOf(members).filter(({ member }) => member.online);
  const button = (
    <button
      type="button"
      disabled={useHubBusy() || present.length === 0}
      aria-disabled={auto.isPending}
      className="action h-6 font-medium text-xs disabled:cursor-not-allowed disabled:text-muted aria-disabled:text-muted"
      onClick={({ currentTarget: { form } }): void => {
        if (form && !auto.isPending)
          auto.mutate({ ...toSpec(new FormData(form)), lanes: present.map(({ seat }) => seat) });
      }}
    >
      {auto.isPending ? 'Timing a trial…' : 'Auto N'}
    </button>
  );
  return (
    <div className="col-span-2 space-y-1.5">
      <TextField
        ref={input}
        label="Count primes up to"
        name="n"
        beside={button}
        placeholder="Automatic"
        aria-invalid={isWrong}
        hint={isWrong ? N_RULE : 'Such as 1e9 or 1,000,000,000. Automatic makes a repeat last a few seconds.'}
        value={text}
        onChange={({ target }): void => onChange(target.value)}
      />
      <Problem error={auto.error} />
    </div>
  );
}

export function ComputeForm({ members }: { members: MemberView[] }): ReactNode {
  const [n, setN] = useState('');
  const { algorithm, repeat, warmup } = COMPUTE_DEFAULTS;
  return (
    <RunForm
      kind="compute"
      members={members}
      roster={rosterOf(members)}
      toSpec={toSpec}
      settle={n.trim() === '' ? AUTO_N : undefined}
    >
      <div className="max-sm:col-span-2">
        <SelectField label="Algorithm" name="algorithm" defaultValue={algorithm}>
          {ALGORITHMS.map((one) => (
            <option key={one} value={one}>
              {ALGORITHM_NAMES[one]}
            </option>
          ))}
        </SelectField>
      </div>
      <NField members={members} text={n} onChange={setN} />
      <NumberField label="Threads" name="threads" max={COMPUTE_LIMITS.threads} placeholder="All" />
      <NumberField label="Repeats" name="repeat" required max={LIMITS.repeat} defaultValue={repeat} />
      <NumberField label="Warm-up rounds" name="warmup" required min={0} max={LIMITS.repeat} defaultValue={warmup} />
    </RunForm>
  );
}
