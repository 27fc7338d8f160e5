// Keeps a network namespace alive until its parent goes, and passes connections across its edge when asked.
import { connect, createServer } from 'node:net';

process.on('disconnect', () => process.exit());
process.on('message', ({ listen, dial }) => {
  createServer({ noDelay: true }, (near) => {
    const far = connect({ ...dial, noDelay: true });
    near.on('error', () => far.destroy()).on('close', () => far.end());
    far.on('error', () => near.destroy()).on('close', () => near.end());
    near.pipe(far).pipe(near);
  }).listen(listen, () => process.send('listening'));
});
process.send('ready');
