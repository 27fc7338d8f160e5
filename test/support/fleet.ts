import { type Launch, launch, pitwall, type startHub, until } from './pitwall.ts';

export type TestHub = Awaited<ReturnType<typeof startHub>>;

export async function createToken(hub: TestHub, role = 'agent'): Promise<string> {
  return (await pitwall(['token', 'create', '--role', role, '--json'], { home: hub.home })).json.token;
}

/** Poll without `probe`, which has every agent look for its engines. */
export async function memberOf(hub: TestHub, name: string, probe = true) {
  const { machines } = (await hub.api(`/api/machines?probe=${probe}`)).json;
  return machines.find((one: { name: string }) => one.name === name);
}

/** An agent process, once the hub lists it as online. */
export async function startAgent(
  hub: TestHub,
  name: string,
  args: string[] = [],
  { token, ...options }: Launch & { token?: string } = {},
) {
  token ??= await createToken(hub);
  const agent = launch(['agent', '--hub', hub.url, '--token', token, '--name', name, ...args], options);
  await until(async () => {
    if (agent.child.exitCode !== null) throw new Error(`The agent did not start: ${agent.output.stderr}`);
    return (await memberOf(hub, name, false))?.online;
  });
  return { ...agent, name, token };
}
