import { expect, test } from 'vitest';
import { memberOf, startAgent } from './support/fleet.ts';
import { startHub } from './support/pitwall.ts';

test('an agent joins, and is listed with its engines', async () => {
  const hub = await startHub();
  await startAgent(hub, 'studio');
  const member = await memberOf(hub, 'studio');
  expect(member).toMatchObject({ online: true, own: false, machine: { name: 'studio', id: member.id } });
  expect(member.engines.map(({ address }: { address: string }) => address)).toEqual(['builtin']);
});
