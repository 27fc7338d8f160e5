import { OLDEST_PROTOCOL, PROTOCOL, type Speech } from './protocol.ts';

export const speechOf = (version: string): Speech => ({
  version,
  protocol: PROTOCOL,
  oldest_protocol: OLDEST_PROTOCOL,
});

const UPDATE = {
  agent: "Update the agent: the hub's Add machine has the command.",
  hub: 'Update the hub.',
};

const both = (hub: string, agent: string): string => `The hub is Pitwall ${hub} and the agent is ${agent}`;

/** Why the two cannot work together, and which to update. Null when they can. */
export function incompatibility(hub: Speech, agent: Speech): string | null {
  const behind = agent.protocol < hub.oldest_protocol ? 'agent' : hub.protocol < agent.oldest_protocol ? 'hub' : null;
  return behind && `${both(hub.version, agent.version)}, which cannot work together. ${UPDATE[behind]}`;
}

/** For two releases that speak the same protocol. Null when they are one release. */
export function versionGap(hub: string, agent: string): string | null {
  // A pre-release comes before its release, and a build's label does not count.
  const ranked = (version: string): string => version.replace(/\+.*/, '').replace(/^[^-]*$/, '$&-zzz');
  const order = ranked(agent).localeCompare(ranked(hub), 'en', { numeric: true });
  return order === 0 ? null : `${both(hub, agent)}. ${UPDATE[order < 0 ? 'agent' : 'hub']}`;
}
