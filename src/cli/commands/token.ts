import { type Command, InvalidArgumentError, Option } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import { ROLES, type Role, type TokenCreated, type TokenView, tokenRequestSchema } from '../../core/fleet/token.ts';
import { plural } from '../../core/format.ts';
import { usageError } from '../../core/spec.ts';
import { listSome, visible } from '../../core/text.ts';
import type { HubChoice } from '../../services/hub-client/find.ts';
import { readRunningHub } from '../../services/hub-client/running.ts';
import { issueToken, listTokens, withdrawToken } from '../../services/tokens.ts';
import { namedHub, storeOptions } from '../options/hub.ts';
import { table, text } from '../table.ts';
import { note, print, printJson } from '../terminal.ts';
import { withStoreBriefly } from '../with-store.ts';

type Options = HubChoice & { json?: boolean };

interface Wanted {
  role: Role;
  label?: string;
  expires?: number;
  once?: boolean;
}

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

const minuteOf = (time: string | null): string => time?.slice(0, 16).replace('T', ' ') ?? '';

const COLUMNS = [
  text<TokenView>('Token', ({ id }) => id),
  text<TokenView>('Role', ({ role, single_use }) => (single_use ? `${role}, once` : role)),
  text<TokenView>('Status', ({ status }) => status),
  text<TokenView>('Label', ({ label }) => label ?? ''),
  text<TokenView>('Machine', ({ machine }) => machine ?? ''),
  text<TokenView>('Enrolled by', ({ parent_id }) => parent_id ?? ''),
  text<TokenView>('Created (UTC)', ({ created_at }) => minuteOf(created_at)),
  text<TokenView>('Expires (UTC)', ({ expires_at }) => minuteOf(expires_at)),
];

function toSeconds(value: string): number {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhdw])$/.exec(value.trim()) ?? [];
  const seconds = Math.round(Number(count) * (SECONDS[unit] ?? 0));
  if (tokenRequestSchema.shape.expires_in_s.safeParse(seconds).success) return seconds;
  throw new InvalidArgumentError('Give a time from 1s to 3650d, such as 30m, 12h or 90d.');
}

async function create({ expires, ...given }: Wanted, options: Options): Promise<void> {
  const { data: wanted, error } = tokenRequestSchema.safeParse({ ...given, expires_in_s: expires });
  if (error) throw usageError(error);
  const hub = await namedHub(options);
  const created = hub
    ? await hub.request<TokenCreated>('POST', '/api/tokens', wanted)
    : await withStoreBriefly((store) => issueToken(store, wanted, readRunningHub()?.publicPin ?? null));
  if (options.json) return printJson(created);
  await print([visible(created.token)]);
  note(visible(`This ${created.role} token is not shown again. To end it: pitwall token revoke ${created.id}`));
}

async function list(options: Options): Promise<void> {
  const hub = await namedHub(options);
  const { tokens } = hub
    ? await hub.request<{ tokens: TokenView[] }>('GET', '/api/tokens')
    : { tokens: await withStoreBriefly(listTokens) };
  if (options.json) return printJson({ tokens });
  if (tokens.length === 0) return note('There are no tokens yet. `pitwall token create` makes one.');
  return print(table(COLUMNS, tokens));
}

async function revoke(id: string, options: Options): Promise<void> {
  // Not repeated, since it may be the secret itself.
  if (!/^[\w-]{1,20}$/.test(id)) {
    throw new PitwallError('usage', "Give the token's id, and not the token. `pitwall token list` shows the ids.");
  }
  const hub = await namedHub(options);
  const { revoked } = hub
    ? await hub.request<{ revoked: TokenView[] }>('DELETE', `/api/tokens/${id}`)
    : { revoked: await withStoreBriefly((store) => withdrawToken(store, id)) };
  if (options.json) return printJson({ revoked });
  if (revoked.length === 0) return print([`Token ${id} was revoked already.`]);
  const machines = [...new Set(revoked.flatMap(({ parent_id, machine }) => (parent_id && machine) || []))];
  const cut =
    machines.length > 0 ? ` That shuts out ${plural(machines.length, 'machine')}: ${listSome(machines)}.` : '';
  return print([visible(`Revoked token ${id}.${cut}`)]);
}

export function define(command: Command): void {
  storeOptions(command).configureHelp({ showGlobalOptions: true }).enablePositionalOptions(false);
  command
    .command('list', { isDefault: true })
    .description('list tokens, without their secrets (the default)')
    .action(() => list(command.opts()));
  command
    .command('create')
    .description('make a token, and print it once')
    .addOption(
      new Option('--role <role>', 'enrol machines, read results, or do anything').choices(ROLES).default('agent'),
    )
    .option('--label <text>', 'what it is for')
    .option('--expires <time>', 'how long it lasts, such as 12h or 90d (default: until revoked)', toSeconds)
    .option('--once', 'enrol only one machine')
    .action((wanted: Wanted) => create(wanted, command.opts()));
  command
    .command('revoke <id>')
    .description('end a token, its connections, and the machines that it enrolled')
    .action((id: string) => revoke(id, command.opts()));
}
