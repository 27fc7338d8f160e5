import { type ReactNode, useState } from 'react';
import { Check } from '../../fields/toggles.tsx';
import { areShortcutsOn, SHORTCUTS, setShortcutsOn } from '../../shell/shortcuts.ts';
import { Panel } from '../../ui/panel.tsx';

const IN_PLACE = [
  { key: 'Enter', does: 'In the prompt: start the race' },
  { key: 'Shift Enter', does: 'In the prompt: a new line' },
  { key: 'Esc', does: 'Close a dialog or a menu' },
];

export function Keys(): ReactNode {
  const [isOn, setOn] = useState(areShortcutsOn);
  function toggle(): void {
    setShortcutsOn(!isOn);
    setOn(areShortcutsOn());
  }
  return (
    <div id="keys">
      <Panel title="Keyboard">
        <dl className="grid gap-x-8 gap-y-2 p-4 text-[13px] sm:grid-cols-2 lg:grid-cols-3">
          {[...SHORTCUTS, ...IN_PLACE].map(({ key, does }) => (
            <div key={key} className="flex items-baseline gap-3">
              <dt className="w-22 shrink-0">
                <kbd className="inline-block min-w-6 rounded border bg-inset px-1.5 py-0.5 text-center font-sans text-xs">
                  {key}
                </kbd>
              </dt>
              <dd>{does}</dd>
            </div>
          ))}
        </dl>
        <div className="border-t px-4 py-2.5">
          <Check label="Use single-key shortcuts in this browser" isOn={isOn} onChange={toggle} />
        </div>
      </Panel>
    </div>
  );
}
