import { Link } from '@tanstack/react-router';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonStyle } from '../ui/button.tsx';

export function AddMachineLink(): ReactNode {
  return (
    <Link to="/fleet" hash="add" className={buttonStyle()}>
      <Plus /> Add a machine
    </Link>
  );
}
