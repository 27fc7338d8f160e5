import type { ReactNode } from 'react';
import type { Machine } from '../../core/machine.ts';
import { visible } from '../../core/text.ts';
import { describeMachine } from './describe.ts';
import { type Vendor, vendorOf } from './vendor.ts';
import { VendorMark } from './vendor-mark.tsx';

interface Props {
  of: { name: string; label?: string | null; vendor?: Vendor | null; machine: Machine | null };
  color: string;
  heading?: 'h2' | 'h3';
  /** Wraps the name, as in a link. */
  link?(name: ReactNode): ReactNode;
}

/** A machine's mark, what it is called and what it is. */
export function MachineTitle({
  of,
  color,
  heading: Heading = 'h2',
  link = (name): ReactNode => name,
}: Props): ReactNode {
  const { name, label, machine } = of;
  const hardware = machine ? visible(describeMachine(machine).join(' · ')) : 'Its hardware is not known yet';
  return (
    <div className="flex min-w-0 flex-1 items-center gap-3">
      <VendorMark vendor={vendorOf(of)} color={color} />
      <div className="min-w-0">
        <Heading className="wrap-anywhere font-semibold">
          {link(visible(label ?? name))}
          {label && label !== name && <span className="font-normal text-muted text-xs"> {visible(name)}</span>}
        </Heading>
        <p className="truncate text-muted text-xs" title={hardware}>
          {hardware}
        </p>
      </div>
    </div>
  );
}
