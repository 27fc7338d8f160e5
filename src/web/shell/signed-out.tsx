import { useMutation } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { request } from '../data/http.ts';
import { queryClient } from '../data/queries.ts';
import { TextField } from '../fields/fields.tsx';
import { buttonStyle } from '../ui/button.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Problem } from '../ui/states.tsx';

function TokenForm({ label }: { label: string }): ReactNode {
  const [token, setToken] = useState('');
  const signIn = useMutation({
    mutationFn: () => request('POST', '/signin', { token }),
    // What an earlier token was shown may not be this one's to see.
    onSuccess: () => queryClient.resetQueries(),
  });

  function submit(event: FormEvent): void {
    event.preventDefault();
    signIn.mutate();
  }

  return (
    <form onSubmit={submit} className="grid w-md max-w-full grid-cols-[minmax(0,1fr)] gap-3 text-left">
      <div className="grid grid-cols-[minmax(0,1fr)_auto] items-end gap-2">
        <TextField
          label={label}
          type="password"
          required
          value={token}
          onChange={(event): void => setToken(event.target.value)}
        />
        <button type="submit" className={`${buttonStyle('primary')} min-h-9`} disabled={signIn.isPending}>
          Sign in
        </button>
      </div>
      <Problem error={signIn.error} />
    </form>
  );
}

/** Stands in for what a reader or a visitor may not see. */
export function AdminOnly({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Empty icon={KeyRound} title={title} actions={<TokenForm label="Admin token" />}>
      {children}
    </Empty>
  );
}

export function SignedOut(): ReactNode {
  return (
    <Page title="Sign in">
      <Empty icon={KeyRound} title="This browser is not signed in" actions={<TokenForm label="Token" />}>
        Open the link that <code>pitwall up</code> printed in your terminal, or paste a token from{' '}
        <code>pitwall token create --role read</code>. The browser stays signed in after that.
      </Empty>
    </Page>
  );
}
