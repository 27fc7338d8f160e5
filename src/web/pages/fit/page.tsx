import { Link, useSearch } from '@tanstack/react-router';
import { Flag } from 'lucide-react';
import type { ReactNode } from 'react';
import { useHubBusy } from '../../data/live.ts';
import { useIsAdmin, useMachines } from '../../data/queries.ts';
import { AdminOnly } from '../../shell/signed-out.tsx';
import { buttonStyle } from '../../ui/button.tsx';
import { Command } from '../../ui/command.tsx';
import { Page } from '../../ui/page.tsx';
import { Answer } from './answer.tsx';
import { Controls } from './controls.tsx';
import { Examples } from './examples.tsx';
import { heldAs, holdingsOf } from './holdings.ts';
import { commandOf, fitSearch } from './question.ts';
import { useQuestion } from './use-question.ts';

const PURPOSE = 'Whether a model fits in memory, and how fast it would run, before you download it.';

export function FitPage(): ReactNode {
  const { on: _, ...question } = fitSearch(useSearch({ from: '/fit' }));
  if (useIsAdmin()) return <Asker />;
  const asked = question.model || question.size ? question : { model: 'llama3.3:70b', memory: '64GiB' };
  return (
    <Page title="Fit" summary={PURPOSE}>
      <AdminOnly title="Sign in to ask this hub">
        It reads models only for its owner, who has the sign-in link that the hub printed. With Pitwall on your own
        machine, run <Command text={commandOf(asked)} />
      </AdminOnly>
    </Page>
  );
}

function Asker(): ReactNode {
  const asking = useQuestion();
  const { question, slid, change } = asking;
  const holdings = holdingsOf(useMachines(useHubBusy()).data?.machines);
  const chosen = heldAs(question, holdings);
  const race = chosen && (
    <Link to="/race" hash="new" search={{ run: undefined, ...chosen.subject }} className={buttonStyle()}>
      <Flag /> {holdings.isFleet ? 'Race it' : 'Race it here'}
    </Link>
  );
  return (
    <Page title="Fit" summary={PURPOSE} actions={race}>
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_22rem]">
        {question.model || question.size ? <Answer {...asking} /> : <Examples holdings={holdings} />}
        <Controls
          question={{ ...question, context: slid ?? question.context }}
          holdings={holdings}
          chosen={chosen}
          onChange={change}
        />
      </div>
    </Page>
  );
}
