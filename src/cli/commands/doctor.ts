import type { Command } from 'commander';
import { examineHere } from '../../agent/control/examine-here.ts';
import { onNotice } from '../../core/notices.ts';
import { homePath } from '../../machine/home.ts';
import { diagnose } from '../../services/doctor/diagnose.ts';
import { engineAddress } from '../../services/lanes/lanes.ts';
import { collect, keysFor } from '../options/job.ts';
import { statusLine } from '../status-line.ts';
import { note, print, printJson } from '../terminal.ts';
import { diagnosisLines } from '../views/doctor.ts';
import { withStoreBriefly } from '../with-store.ts';

interface Options {
  engine?: string[];
  url?: string[];
  config?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .option('--engine <address>', 'also examine the engine at this address; may be repeated', collect)
    .option('--url <address>', 'the same as --engine', collect)
    .option('--config <file>', "this machine's agent file, whose engines are examined too")
    .action(async ({ engine = [], url = [], config, json }: Options) => {
      const addresses = [...engine, ...url].map(engineAddress);
      const status = statusLine();
      const onProbe = (name: string): void => status.show(`Probing the PyTorch of ${name}…`);
      const found = await examineHere(config, addresses, keysFor(addresses), onProbe).finally(() => status.clear());
      const notices = new Set<string>();
      onNotice((message) => notices.add(message));
      const diagnosis = await diagnose(found, homePath(), withStoreBriefly);
      // What the report has need not be said twice.
      for (const { message } of diagnosis.problems) notices.delete(message);
      for (const message of notices) note(message);
      await (json ? printJson(diagnosis) : print(diagnosisLines(diagnosis)));
    });
}
