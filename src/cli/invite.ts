// Asks a hub for the command that enrols a machine.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { PitwallError } from '../core/errors.ts';
import type { Enrolment, EnrolmentReply } from '../core/fleet/enrolment.ts';
import { addressVia, pasteFor } from '../core/fleet/paste.ts';
import type { HubClient } from '../services/hub-client/find.ts';
import { note } from './terminal.ts';
import { enrolmentLines } from './views/members.ts';

export interface InviteFlags {
  builtin: boolean;
  via?: string;
}

const RETRY_MS = 1000;

export function defineInviteFlags(command: Command): Command {
  return command
    .option('--via <address>', 'the name or address by which the machine reaches the hub (default: the likeliest)')
    .option('--no-builtin', 'do not fetch the built-in engine, which takes up to 800 MB');
}

/** The hub packs itself the first time, and will not while its own machine is being timed. */
async function whenIdle(hub: HubClient, body: object): Promise<Enrolment> {
  for (let isFirst = true; ; isFirst = false) {
    try {
      return (await hub.request<EnrolmentReply>('POST', '/api/enrolments', body)).enrolment;
    } catch (error) {
      if (!(error instanceof PitwallError) || error.code !== 'busy') throw error;
      if (isFirst) note("Waiting for the job on the hub's machine to end, since packing Pitwall would slow it…");
      await sleep(RETRY_MS);
    }
  }
}

export async function invite(
  hub: HubClient,
  machine: string | undefined,
  { builtin, via }: InviteFlags,
): Promise<{ enrolment: Enrolment; lines: string[] }> {
  const made = await whenIdle(hub, { machine, builtin });
  const likeliest = made.urls[0] as string;
  const url = via === undefined ? likeliest : addressVia(via, likeliest);
  const enrolment = { ...made, ...pasteFor({ ...made, hub: url, builtin }) };
  return { enrolment, lines: enrolmentLines(enrolment, url) };
}
