import fc from 'fast-check';
import { expect, it } from 'vitest';
import { anEngine } from '../../../test/support/adverts.ts';
import type { EngineInfo } from '../../core/catalog.ts';
import { type MemberView, memberNameSchema } from '../../core/fleet/member.ts';
import { shippedRegistry } from '../../store/registry.ts';
import { entriesOf } from './entries.ts';
import { fieldOf } from './lanes.ts';

const member = (name: string, engines: EngineInfo[], rest: Partial<MemberView> = {}) =>
  ({ id: `id-of-${name}`, name, online: true, excluded: false, engines, problems: [], ...rest }) as MemberView;

const BUILTIN = anEngine('builtin', [{ name: 'shape:smollm2-135m', synthetic: true }]);
const OLLAMA = anEngine('ollama', ['llama3.3:70b', 'tiny:latest']);
const FLEET = [
  member('mac', [OLLAMA, anEngine('llama.cpp', ['/models/tiny.gguf']), BUILTIN]),
  member('rtx', [anEngine('vllm', ['meta-llama/Llama-3.3-70B-Instruct']), BUILTIN]),
  member('gone', [OLLAMA], { online: false }),
  member('spare', [OLLAMA], { excluded: true }),
];

const field = (on: string, ...models: string[]) => fieldOf(entriesOf([on], models, FLEET), FLEET, shippedRegistry());
const lanes = (...asked: Parameters<typeof field>) =>
  field(...asked).lanes.map(({ machine, engine, model }) => `${machine} ${engine.replace(/.*:/, '')} ${model}`);

it('gives each machine its own engine and name for the model, and says whom `all` leaves out', () => {
  expect(lanes('all', 'llama3.3:70b')).toEqual([
    'mac 11434 llama3.3:70b',
    'rtx 8000 meta-llama/Llama-3.3-70B-Instruct',
  ]);
  expect(field('all', 'llama3.3:70b').renamed).toEqual(['On rtx, llama3.3:70b is meta-llama/Llama-3.3-70B-Instruct.']);
  expect(field('ALL', 'tiny').leftOut).toEqual([
    { machine: 'rtx', reason: 'no tiny' },
    { machine: 'gone', reason: 'offline' },
    { machine: 'spare', reason: 'excluded' },
  ]);
});

it.each([
  ['gone, SPARE,rtx', ['tiny'], ['gone 11434 tiny', 'spare 11434 tiny', 'rtx 8000 tiny']],
  ['mac@ollama,mac@llama-server', ['tiny'], ['mac 11434 tiny', 'mac 8080 /models/tiny.gguf']],
  ['mac@localhost:8080/v1', ['tiny'], ['mac 8080 /models/tiny.gguf']],
  ['mac,rtx=other', ['tiny'], ['mac 11434 tiny', 'rtx 8000 other']],
  ['all,rtx@built-in=shape:smollm2-135m', ['tiny'], ['mac 11434 tiny', 'rtx builtin shape:smollm2-135m']],
  ['mac,rtx', ['tiny', 'other'], ['mac 11434 tiny', 'rtx 8000 other']],
  ['id-of-mac', ['tiny', 'llama3.3:70b'], ['mac 11434 tiny', 'mac 11434 llama3.3:70b']],
])('reads --on %s with %j', (on, models, expected) => {
  expect(lanes(on, ...models)).toEqual(expected);
});

it.each([
  ['mac,', ['tiny'], 'empty name'],
  ['mac@', ['tiny'], 'ends too soon'],
  ['gb10@vllm', ['tiny'], 'no machine "gb10". Choose from all, mac, rtx, gone, spare'],
  ['rtx@ollama', ['tiny'], 'rtx has no engine "ollama". It has vllm, builtin'],
  ['mac', [], '--model is needed'],
  ['mac=tiny', ['tiny'], 'Leave out --model'],
  ['mac,rtx', ['a', 'b', 'c'], '3 models cannot be paired with 2 machines'],
  ['all', ['./own.gguf'], 'a file cannot be sent'],
  ['all', ['absent'], 'No machine can run this: mac, rtx (no absent); gone (offline); spare (excluded)'],
])('refuses --on %s with %j', (on, models, problem) => {
  expect(() => field(on, ...models)).toThrow(problem);
});

it('blames no engine of a machine that has yet to list them', () => {
  const views = [member('new', [], { problems: [{ code: 'no_answer', severity: 'warning', message: 'Slow.' }] })];
  const ask = (on: string, model: string) => fieldOf(entriesOf([on], [model], views), views, shippedRegistry());
  for (const on of ['new', 'new@ollama']) expect(() => ask(on, 'tiny')).toThrow('new has not listed its engines yet');
  expect(() => ask('all', 'tiny')).toThrow('new (engines not listed yet)');
  expect(ask('new', 'shape:smollm2-135m').lanes).toMatchObject([{ engine: 'builtin' }]);
});

it('says where the fleet is, and not that its machines are offline, on a hub that does not run it', () => {
  const problems = [{ code: 'other_hub', severity: 'note', message: 'Use that hub.' } as const];
  const views = [member('mac', [OLLAMA], { online: false, problems })];
  expect(() => fieldOf(entriesOf(['all'], ['tiny'], views), views, shippedRegistry())).toThrow('Use that hub.');
});

it('finds a machine whatever its name holds', () => {
  const names = fc.stringMatching(/^[ab@= ]{1,6}$/).filter((name) => memberNameSchema.safeParse(name).data === name);
  const property = fc.property(names, (name) => {
    const machine = { id: 'id', name };
    expect(entriesOf([name], ['m'], [machine])).toEqual([{ machine, engine: null, model: 'm' }]);
    expect(entriesOf([`${name}@e=o/m@1`], [], [machine])).toEqual([{ machine, engine: 'e', model: 'o/m@1' }]);
  });
  fc.assert(property, { seed: 6 });
});
