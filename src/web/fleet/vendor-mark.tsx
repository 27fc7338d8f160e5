import type { ReactNode } from 'react';
import { VENDOR_NAMES, type Vendor } from './vendor.ts';

/** Plain signs of our own and not the vendors' logos: an eye, an arrow, a fruit, an i and a chip. */
const SIGNS: Record<Vendor, string> = {
  nvidia: 'M3 12q9-11 18 0q-9 11-18 0M12 9.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 1 0 0-5',
  amd: 'M7 5h12v12M5 11v8h8v-8z',
  apple: 'M12 9c-3-2-7-.5-7 4s3 8 7 6.5c4 1.5 7-2 7-6.5s-4-6-7-4M12 9q0-4 3-5',
  intel: 'M12 11v8M12 6v.5M7 5H4v14h3M17 5h3v14h-3',
  other: 'M7 7h10v10H7zM10 4v3M14 4v3M10 17v3M14 17v3M4 10h3M4 14h3M17 10h3M17 14h3',
};

/** A machine's vendor, on a tile of the machine's colour. */
export function VendorMark({ vendor, color }: { vendor: Vendor; color: string }): ReactNode {
  return (
    <svg
      role="img"
      viewBox="-4 -4 32 32"
      className="size-9 shrink-0 rounded-md"
      style={{ background: `color-mix(in oklab, ${color} 16%, transparent)` }}
    >
      <title>{VENDOR_NAMES[vendor]}</title>
      <path
        d={SIGNS[vendor]}
        fill="none"
        stroke={color}
        strokeWidth={1.9}
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  );
}
