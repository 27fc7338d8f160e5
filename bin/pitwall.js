#!/usr/bin/env node
// Plain JavaScript, so that an old Node gets this message and not a syntax error.
const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Pitwall needs Node 20.19 or newer, and this is ${process.version}. Get it from https://nodejs.org.`);
  process.exit(1);
}
import('../dist/cli/main.js');
