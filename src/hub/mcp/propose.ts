// `pitwall add --from SOURCE --dry-run` as a tool, which also reads the names of what is stored.
import { z } from 'zod';
import { PitwallError } from '../../core/errors.ts';
import { type Entry, noEntries } from '../../core/registry/entries.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { shellWord } from '../../core/shell-words.ts';
import { sourceOptions, withoutSecrets } from '../../services/import.ts';
import type { Proposal } from '../../services/propose/draft.ts';
import { propose } from '../../services/propose/propose.ts';
import { Sightings } from '../../services/propose/sightings.ts';
import { type Survey, surveyOf } from '../../services/propose/survey.ts';
import { registryYaml } from '../../services/registry-file.ts';
import { loadRegistry, storedNames } from '../../store/registry.ts';
import { streamResults } from '../../store/results.ts';
import { findAnyRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { nameOf } from './names.ts';
import { tool } from './tool.ts';

async function surveyOfRun(store: Store, run: string, signal: AbortSignal): Promise<Survey> {
  const survey = { sightings: new Sightings(), rows: 0, unread: [] };
  for await (const result of streamResults(store, { runId: (await findAnyRun(store, run)).id })) {
    signal.throwIfAborted();
    survey.sightings.addRow(result, { file: result.source?.file ?? '', format: result.source?.format ?? '' });
    survey.rows++;
  }
  return survey;
}

/** Names alone: a store holds many lengths that no one would want a name for. */
async function surveyOfStore(store: Store): Promise<Survey> {
  const survey = { sightings: new Sightings(), rows: 0, unread: [] };
  for (const { count, is_cpu, is_runner, ...names } of await storedNames(store)) {
    const row = { ...names, method: is_runner ? 'inferencex' : '', gpus: is_cpu ? 0 : null, isl: null, osl: null };
    survey.sightings.addRow(row, { file: '', format: '' });
    survey.rows += count;
  }
  return survey;
}

function yamlOf(proposals: readonly Proposal[]): string {
  const entries = noEntries();
  for (const { kind, key, entry } of proposals) (entries[kind] as Map<string, Entry>).set(key, entry);
  return registryYaml(entries);
}

export const proposeRegistryEntries = tool({
  name: 'propose_registry_entries',
  title: 'Propose registry entries',
  description:
    'Infers entries for the models, GPUs, precisions, sequences and frameworks that a run names and the registry lacks, ' +
    'each with its evidence. With neither `source` nor `run` it reads all that is stored. It writes nothing: `accept` says how the user can.',
  isOpenWorld: true,
  input: z.strictObject({
    source: nameOf("What `pitwall import` takes: a GitHub Actions run's address or id, a file, a folder or a URL"),
    repo: nameOf("OWNER/NAME, where `source` is a run's id"),
    run: nameOf('In place of a source, the id of a run that is stored'),
  }),
  async answer({ source, repo, run }, { store }, signal): Promise<unknown> {
    if (source !== undefined && run !== undefined)
      throw new PitwallError('usage', 'Give `source` or `run`, and not both.');
    if (source === undefined && repo !== undefined)
      throw new PitwallError('usage', "`repo` goes with a run's id in `source`.");
    const registry = await loadRegistry(store);
    // With no store, so that a run which was imported already is read all the same.
    const options = sourceOptions(null, { repo, flags: {}, signal, onProgress: (): void => {} });
    const reading = { ...options, registry: async (): Promise<Registry> => registry };
    const stored = (): Promise<Survey> => (run === undefined ? surveyOfStore(store) : surveyOfRun(store, run, signal));
    const { sightings, rows, unread } = await (source === undefined ? stored() : surveyOf(source, registry, reading));
    const draft = propose(sightings, registry);
    const proposals = draft.proposals();
    const from =
      source && `pitwall add --from ${shellWord(withoutSecrets(source))}${repo ? ` --repo ${shellWord(repo)}` : ''}`;
    return {
      proposals: proposals.map(({ kind, key, action, entry, evidence }) => ({ kind, key, action, ...entry, evidence })),
      ...{ rows, doubts: draft.doubts, unread },
      ...(proposals.length > 0 && {
        accept: from ?? 'Save `yaml` as FILE, and run: pitwall registry import FILE',
        yaml: yamlOf(proposals),
      }),
    };
  },
});
