// Asks a hub for the command that enrols a machine.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { PitwallError } from '../core/errors.ts';
import type { Enrolment, EnrolmentReply } from '../core/fleet/enrolment.ts';
import { pasteFor } from '../core/fleet/paste.ts';
import { listSome, oneLine } from '../core/text.ts';
import type { HubClient } from '../services/hub-client.ts';
import { note } from './terminal.ts';
import { enrolmentLines } from './views/members.ts';

export interface InviteFlags {
  builtin: boolean;
  via?: string;
}

const RETRY_MS = 1000;

export function defineInviteFlags(command: Command): Command {
  return command
    .option('--via <address>', "which of the hub's addresses the machine should use (default: the likeliest)")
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
  const isMeant = (url: string): boolean =>
    [url, `${url}/`, new URL(url).host, new URL(url).hostname].includes(via ?? url);
  const url = made.urls.find(isMeant);
  if (url === undefined) {
    const retry = made.machine === null ? '' : ' with `pitwall machines enrol NAME`';
    const problem = `The hub does not answer as "${oneLine(via ?? '', 80)}".`;
    throw new PitwallError('usage', `${problem} Choose from ${listSome(made.urls)}${retry}.`);
  }
  const enrolment = { ...made, ...pasteFor({ ...made, hub: url, builtin }) };
  return { enrolment, lines: enrolmentLines(enrolment, url) };
}
