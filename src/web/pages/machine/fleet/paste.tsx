import { TriangleAlert } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { type ReactNode, useId, useRef, useState } from 'react';
import type { Enrolment } from '../../../../core/fleet/enrolment.ts';
import { openingCommand, pasteFor } from '../../../../core/fleet/paste.ts';
import { SelectField } from '../../../fields/fields.tsx';
import { Command } from '../../../ui/command.tsx';
import { CopyButton } from '../../../ui/copy-button.tsx';

const SHELLS = { sh: 'macOS and Linux', powershell: 'Windows PowerShell' };
type Shell = keyof typeof SHELLS;

function Loopback({ url, isNamed }: { url: string; isNamed: boolean }): ReactNode {
  return (
    <div role="note" className="flex gap-2.5 rounded-md border border-warn/50 p-3 text-[13px] leading-6">
      <TriangleAlert className="mt-1 size-4 shrink-0 text-warn" />
      <div className="min-w-0 flex-1 space-y-1.5">
        <p>
          <span className="font-medium">No other machine can reach this hub yet,</span> since it listens only on
          loopback. To open it to your network, stop it and start it like this:
        </p>
        <Command block text={openingCommand(url)} />
        <p className="text-muted">
          It then speaks TLS. Sign in with the link that it prints, and{' '}
          {isNamed ? "choose “Get its command” on this machine's card" : 'add the machine again'}. The command below
          works only on the hub's own machine, for a second agent there.
        </p>
      </div>
    </div>
  );
}

function Script({ text }: { text: string }): ReactNode {
  const code = useRef<HTMLTextAreaElement>(null);
  return (
    <div className="flex flex-col gap-3">
      <textarea
        ref={code}
        readOnly
        rows={6}
        aria-label="Command"
        value={text}
        onFocus={({ currentTarget }): void => currentTarget.select()}
        className="block w-full resize-y break-all rounded-md bg-inset p-3 font-mono text-xs leading-5 outline-offset-0"
      />
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <CopyButton text={text} look="primary" onRefused={(): void => code.current?.select()}>
          Copy command
        </CopyButton>
        <p className="min-w-0 flex-1 basis-64 text-muted text-xs leading-5">
          It checks the download against the hash in it, installs into <code>~/.pitwall</code> and runs the agent. It
          needs Node 20.19 or newer, and no sudo.
        </p>
      </div>
    </div>
  );
}

/** The command for each shell, with the choices that change it. They share one token. */
export function Paste({ enrolment }: { enrolment: Enrolment }): ReactNode {
  const { urls, loopback, machine, listening } = enrolment;
  // The address that this browser came by is one that is known to work.
  const [hub, setHub] = useState(urls.find((url) => url === location.origin) ?? (urls[0] as string));
  const [builtin, setBuiltin] = useState(true);
  const hint = useId();
  const commands = pasteFor({ ...enrolment, hub, builtin });
  const shells = Object.keys(SHELLS) as Shell[];
  return (
    <>
      {loopback && <Loopback url={hub} isNamed={machine !== null} />}
      <Tabs.Root defaultValue="sh" className="space-y-2">
        <Tabs.List aria-label="Shell" className="flex gap-0.5">
          {shells.map((shell) => (
            <Tabs.Trigger
              key={shell}
              value={shell}
              className="cursor-pointer rounded-md px-2.5 py-1.5 font-medium text-[13px] text-muted hover:text-ink aria-selected:bg-inset aria-selected:text-ink"
            >
              {SHELLS[shell]}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {shells.map((shell) => (
          <Tabs.Content key={shell} value={shell} tabIndex={-1}>
            <Script text={commands[shell]} />
          </Tabs.Content>
        ))}
      </Tabs.Root>
      <div className="grid items-end gap-x-6 gap-y-3 sm:auto-cols-fr sm:grid-flow-col">
        {urls.length > 1 && (
          <SelectField label="It reaches the hub at" value={hub} onChange={({ target }): void => setHub(target.value)}>
            {urls.map((url) => (
              <option key={url}>{url}</option>
            ))}
          </SelectField>
        )}
        <div className="text-[13px]">
          <label className="flex items-center gap-2">
            <input
              type="checkbox"
              className="size-4"
              aria-describedby={hint}
              checked={builtin}
              onChange={({ target }): void => setBuiltin(target.checked)}
            />
            Fetch the built-in engine
          </label>
          <p id={hint} className="pl-6 text-muted text-xs">
            Up to 800 MB, by npm. Other engines work without it.
          </p>
        </div>
      </div>
      {listening && (
        <div className="space-y-1.5 text-[13px]">
          <p className="text-muted">
            Or, to have the hub dial it at its address, install Pitwall there yourself and run:
          </p>
          <Command block text={listening} />
        </div>
      )}
    </>
  );
}
