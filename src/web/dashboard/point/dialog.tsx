import type { ReactNode } from 'react';
import type { Point } from '../../../core/dashboard/curves.ts';
import type { Measure } from '../../../core/dashboard/measures.ts';
import type { Member } from '../cast.ts';
import type { Field } from '../field.ts';

interface Props {
  point: Point;
  member: Member;
  field: Field;
  /** What its history is drawn of. */
  measure: Measure;
  onClose(): void;
}

export function PointDialog(_: Props): ReactNode {
  return null;
}
