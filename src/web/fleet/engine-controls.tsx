import type { ReactNode } from 'react';
import type { MemberView } from '../../core/fleet/member.ts';

/** Start, stop, keep warm and reset, for the engines that a machine's agent controls. */
export function EngineControls(_props: { member: MemberView }): ReactNode {
  return null;
}
