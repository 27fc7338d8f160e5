import { Link } from '@tanstack/react-router';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonStyle } from '../ui/button.tsx';

export function AddMachineLink({ look }: { look?: 'primary' }): ReactNode {
  return (
    <Link to="/machine" hash="add" className={buttonStyle(look)}>
      <Plus /> Add machine
    </Link>
  );
}
