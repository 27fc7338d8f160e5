// `npm start`: installs and builds what is missing, then runs Pitwall as if it had been called directly.
import './ensure.js';

// npm runs scripts in the package's folder, while a path on the command line is meant from the user's.
process.chdir(process.env.INIT_CWD ?? '.');

// A signal to npm ends the shell that it put in between, and would leave the hub holding its port.
const shell = process.ppid;
const watch = setInterval(() => {
  if (process.ppid === shell) return;
  clearInterval(watch);
  process.kill(process.pid, 'SIGTERM');
}, 1000).unref();

await import('../bin/pitwall.js');
