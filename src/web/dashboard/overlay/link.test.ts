import { expect, it } from 'vitest';
import { linkedRun, linking, runOf } from './link.ts';

it('names a run without the password, query or job that was pasted with it', () => {
  const address = 'https://github.com/acme/bench/actions/runs/9';
  expect(runOf(' https://me:secret@github.com/acme/bench/actions/runs/9/job/4?pr=1 ')).toEqual({
    id: '9',
    repo: 'acme/bench',
    address,
  });
  expect(runOf('12,13')).toEqual({ id: '12', repo: null, address: '12' });
});

it('takes nothing else for a run', () => {
  const others = ['', 'inferencex', '12 13', 'https://example.test/rows.json', 'file:///a/b/actions/runs/9'];
  expect(others.filter(runOf)).toEqual([]);
});

it("reads InferenceX's name for it, and drops that when the overlay changes", () => {
  const view = { model: 'dsr1', unofficialRun: '12' };
  expect(linkedRun(view)).toBe('12');
  expect(linkedRun({ ...view, ...linking(view, '13') })).toBe('13');
  expect(linkedRun({ ...view, ...linking(view) })).toBeUndefined();
});
