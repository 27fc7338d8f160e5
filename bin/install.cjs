// The first file of the package that a hub serves. The pasted command runs it from memory once the package's hash has
// been checked, so it stands alone. It keeps to old syntax, so that an old Node gets its message and not a syntax error.
// biome-ignore-all lint/style/useNodejsImportProtocol: Node 12, which Ubuntu 22.04 ships, lacks that prefix
const fs = require('fs');
const path = require('path');

const BLOCK = 512;

function field(header, start, length) {
  return header.toString('utf8', start, start + length).split('\0')[0];
}

/** Only files, as the hub writes them. A name that is long or not ASCII comes in a pax header before its file. */
function unpack(tar, folder) {
  let longName = null;
  for (let at = 0; tar[at]; ) {
    const header = tar.subarray(at, at + BLOCK);
    const size = Number.parseInt(field(header, 124, 12), 8);
    const body = tar.subarray(at + BLOCK, at + BLOCK + size);
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
    if (field(header, 156, 1) === 'x') {
      longName = /^\d+ path=(.*)$/m.exec(body.toString())[1];
      continue;
    }
    const name = longName || path.posix.join(field(header, 345, 155), field(header, 0, 100));
    const file = path.join(folder, name.replace(/^package\//, ''));
    longName = null;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, body, { mode: Number.parseInt(field(header, 100, 8), 8) });
  }
}

/** Each release has a folder of its own, which appears whole, so an update never changes a running agent's files. */
function place(tar, release) {
  if (fs.existsSync(release)) return;
  const partial = `${release}.${process.pid}.partial`;
  try {
    unpack(tar, partial);
    fs.renameSync(partial, release);
  } catch (error) {
    fs.rmSync(partial, { recursive: true, force: true });
    if (!fs.existsSync(release)) throw error;
  }
}

function install(paste, tar, root = path.resolve(process.argv[2])) {
  const [major, minor] = process.versions.node.split('.').map(Number);
  try {
    if (major < 20 || (major === 20 && minor < 19)) {
      const remedy = 'Get it from https://nodejs.org, and paste this again.';
      throw new Error(`Pitwall needs Node 20.19 or newer, and this is ${process.version}. ${remedy}`);
    }
    const release = path.join(root, 'releases', paste.sha256.slice(0, 16));
    place(tar, release);
    require(path.join(release, 'bin', 'set-up.cjs'))(paste, root, release);
  } catch (error) {
    const remedy = error.syscall ? ` Check that ${root} can be written to and has room, and paste this again.` : '';
    console.error(error.syscall ? `Pitwall could not be installed (${error.message}).${remedy}` : error.message);
    process.exitCode = 1;
  }
}

// Last, since the paste takes this statement's value.
module.exports = install;
