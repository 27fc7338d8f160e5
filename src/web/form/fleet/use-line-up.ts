import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useLocation } from '@tanstack/react-router';
import { useMemo, useState } from 'react';
import { LIMITS } from '../../../core/defaults.ts';
import type { MemberView } from '../../../core/fleet/member.ts';
import type { Lane } from '../../../core/spec.ts';
import { request } from '../../data/http.ts';
import { type Candidate, candidatesOf, type Entry, entryOn, type Keys } from './lanes.ts';

const NO_KEYS: Keys = new Map();

/** Who would run what. */
export interface LineUp {
  candidates: Candidate[];
  model: string;
  keys: Keys;
  /** How many machines are included and online. */
  present: number;
  /** Of the included machines, in the fleet's order. */
  lanes: Lane[];
  /** The names are not all matched yet. */
  matching: boolean;
  choose(model: string): void;
  change(id: string, entries: Entry[]): void;
}

/** So that `llama3.1:8b` on one machine finds `meta-llama/Llama-3.1-8B-Instruct` on another. */
function useKeys(members: MemberView[], typed: string | null): { keys: Keys; matching: boolean } {
  const advertised = members.flatMap(({ engines }) => engines.flatMap(({ models }) => models.map(({ name }) => name)));
  const names = [...new Set([...(typed ? [typed] : []), ...advertised])].slice(0, LIMITS.modelNames).sort();
  async function fetchKeys(): Promise<Keys> {
    const { keys } = await request<{ keys: (string | null)[] }>('POST', '/api/model-keys', { names });
    return new Map(names.flatMap((name, index) => (keys[index] ? [[name, keys[index]]] : [])));
  }
  const { data, isFetching } = useQuery({
    queryKey: ['model keys', names],
    queryFn: fetchKeys,
    enabled: names.length > 0,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
  });
  return { keys: data ?? NO_KEYS, matching: isFetching };
}

/** The model for all, and each machine's own lanes by its id. */
interface Picks {
  chosen: string | null;
  changed: Record<string, Entry[]>;
}

/** Outlasts the form, so that a sweep follows a race on the same lanes, and a visit to Models loses none of them. */
let lastPicks: Picks = { chosen: null, changed: {} };

/** A link can name the model, as `?model=…`. */
function firstPicks(search: string): Picks {
  const linked = new URLSearchParams(search).get('model')?.slice(0, 4096);
  return linked ? { chosen: linked, changed: {} } : lastPicks;
}

export function useLineUp(members: MemberView[]): LineUp {
  const search = useLocation({ select: ({ searchStr }) => searchStr });
  const [{ chosen, changed }, setPicks] = useState(() => firstPicks(search));
  function pick(picks: Picks): void {
    // A name that was never typed is no choice to come back to.
    if (picks.chosen) lastPicks = picks;
    setPicks(picks);
  }
  const { keys, matching } = useKeys(members, chosen);
  const present = useMemo(() => members.filter(({ online, excluded }) => online && !excluded), [members]);
  const candidates = useMemo(() => candidatesOf(present, keys), [present, keys]);
  // The suggestion is taken once, so that the model does not change under the user as machines come and go.
  if (chosen === null && !matching && candidates[0]) setPicks({ chosen: candidates[0].model.name, changed });
  const model = chosen ?? '';
  const source = candidates.find((candidate) => candidate.model.name === model);
  const entriesOf = ({ id, engines }: MemberView): Entry[] =>
    changed[id] ?? (model ? [entryOn(engines, model, keys, source)] : []);
  return {
    candidates,
    model,
    keys,
    matching,
    present: present.length,
    lanes: members.flatMap((member) =>
      member.excluded ? [] : entriesOf(member).map((entry) => ({ machine: member.name, ...entry })),
    ),
    choose: (next): void => pick({ chosen: next, changed: {} }),
    change: (id, entries): void => pick({ chosen, changed: { ...changed, [id]: entries } }),
  };
}
