import { multiselect, select } from '@clack/prompts';
import type { Kind } from '../../core/registry/entries.ts';
import type { Proposal } from '../../services/propose/draft.ts';
import { titleOf } from '../views/proposals.ts';
import { answered, askMissing } from './ask-entry.ts';

const output = process.stderr;

/** What no name can say. A model whose jobs all failed has no row to give its display name. */
const UNSAID: Partial<Record<Kind, string[]>> = {
  model: ['display_name', 'category'],
  gpu: ['vendor', 'tdp_w', 'prices', 'specs'],
};

async function choose(proposals: Proposal[]): Promise<Proposal[]> {
  const answers = [
    { value: 'all', label: 'Yes' },
    ...(proposals.length > 1 ? [{ value: 'some', label: 'Some of them' }] : []),
    { value: 'none', label: 'No' },
  ];
  const answer = await answered(select({ message: 'Accept?', options: answers, output }));
  if (answer !== 'some') return answer === 'all' ? proposals : [];
  const options = proposals.map((proposal, value) => ({ value, label: titleOf(proposal) }));
  const initialValues = options.map(({ value }) => value);
  const chosen = await answered(multiselect({ message: 'Which?', options, initialValues, required: false, output }));
  return proposals.filter((_, index) => chosen.includes(index));
}

/** The proposals that the user accepts, with the answers to what could not be inferred. */
export async function askAbout(proposals: Proposal[]): Promise<Proposal[]> {
  const accepted: Proposal[] = [];
  for (const proposal of proposals.length > 0 ? await choose(proposals) : []) {
    const { kind, key, entry, action } = proposal;
    accepted.push({
      ...proposal,
      entry: await askMissing(kind, key, entry, action === 'add' ? (UNSAID[kind] ?? []) : []),
    });
  }
  return accepted;
}
