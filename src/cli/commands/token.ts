import type { Command } from 'commander';
import { createToken } from '../../store/tokens.ts';
import { print, printJson } from '../terminal.ts';
import { withStoreBriefly } from '../with-store.ts';

export function define(command: Command): void {
  command.configureHelp({ showGlobalOptions: true }).enablePositionalOptions(false);
  command
    .command('create')
    .option('--role <role>', 'agent, read or admin', 'agent')
    .action(async ({ role }: { role: 'agent' | 'read' | 'admin' }) => {
      const { secret } = await withStoreBriefly((store) => createToken(store, { role }));
      return command.opts().json ? printJson({ token: secret }) : print([secret]);
    });
}
