// A zip's entries are read where they lie. Nothing is ever written under an entry's name.
import { createReadStream } from 'node:fs';
import { crc32, createInflateRaw } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { messageOf, PitwallError, systemCode } from '../../core/errors.ts';
import { byText } from '../../core/lists.ts';
import { oneLine } from '../../core/text.ts';
import type { Found } from '../input.ts';
import { type Budget, UNPACK_IT, whyTooLarge } from './budget.ts';
import { wantedAmong } from './checkout.ts';
import { CHUNK, damaged, inflated } from './gzip.ts';
import { failed, isLitter, type Member, provenanceOf, skipped } from './member.ts';

export interface Zip {
  members: Member[];
  /** The entries that will not be read. */
  refused: Found[];
  close(): void;
}

function notZip(error: unknown): never {
  if (error instanceof PitwallError || systemCode(error) !== undefined) throw error;
  if (/encryption/.test(messageOf(error))) throw new PitwallError('bad_file', `It is encrypted. ${UNPACK_IT}`);
  throw damaged(/not found/.test(messageOf(error)) ? 'the zip is cut short' : oneLine(messageOf(error), 100));
}

/** yauzl only finds the data: its own streams check no CRC, and cannot safely be dropped while another is open. */
async function* bytesOf(zip: ZipFile, file: string, entry: Entry): AsyncGenerator<Buffer> {
  const { compressedSize, uncompressedSize } = entry;
  const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true }).catch(notZip);
  let [size, sum] = [0, 0];
  if (compressedSize > 0) {
    const stored = createReadStream(file, { start, end: start + compressedSize - 1, highWaterMark: CHUNK.chunkSize });
    for await (const piece of entry.isCompressed() ? inflated(stored, createInflateRaw(CHUNK)) : stored) {
      size += piece.length;
      sum = crc32(piece, sum);
      if (size > uncompressedSize) throw damaged('it is larger than the zip says');
      // Before the last piece goes out, since a reader may stop as soon as it has that.
      if (size === uncompressedSize && sum !== entry.crc32) throw damaged('its CRC does not match');
      yield piece;
    }
  }
  if (size < uncompressedSize) throw damaged('it is smaller than the zip says');
}

function whyRefused(entry: Entry, name: string): string | null {
  if (yauzl.validateFileName(name) !== null || name.includes('\0')) {
    return 'Its name leads outside the zip, so it was not read. Make the zip again with relative names.';
  }
  if (entry.isEncrypted()) return `It is encrypted. ${UNPACK_IT}`;
  if (!entry.canDecodeFileData()) return `It is packed by method ${entry.compressionMethod}, not deflate. ${UNPACK_IT}`;
  return whyTooLarge(entry.uncompressedSize, entry.compressedSize);
}

const isLink = (entry: Entry): boolean => ((entry.externalFileAttributes >>> 16) & 0o170000) === 0o120000;

async function list(zip: ZipFile, file: string, archive: Member, budget: Budget): Promise<Omit<Zip, 'close'>> {
  budget.takeEntries(zip.entryCount);
  const outer = [...archive.path.slice(0, -1), archive.path.at(-1)?.replace(/\.zip$/i, '') ?? ''];
  const members: Member[] = [];
  const refused: Found[] = [];
  const byName = new Map<string, Member>();
  const entries: { entry: Entry; written: string; parts: string[] }[] = [];
  for await (const entry of zip.eachEntry()) {
    const written = yauzl.getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
    const parts = written.split('/').filter((part) => part !== '' && part !== '.');
    if (!written.endsWith('/') && parts.length > 0 && !parts.some(isLitter)) entries.push({ entry, written, parts });
  }
  const isWanted = wantedAmong(new Set(entries.map(({ parts }) => parts.join('/'))), outer.at(-1) ?? '');
  for (const { entry, written, parts } of entries.filter((one) => isWanted(one.parts.join('/')))) {
    const name = `${archive.name}/${written}`;
    const reason = whyRefused(entry, written);
    if (reason !== null) refused.push(failed(name, reason));
    else if (isLink(entry)) refused.push(skipped(name, 'It is a link, and links in a zip are not followed.'));
    else {
      const member: Member = {
        ...provenanceOf(archive),
        name,
        path: [...outer, ...parts],
        isNamed: false,
        size: entry.uncompressedSize,
        open: (): AsyncIterable<Uint8Array> => bytesOf(zip, file, entry),
        sibling: (other: string): Member | null => byName.get([...parts.slice(0, -1), other].join('/')) ?? null,
      };
      members.push(member);
      byName.set(parts.join('/'), member);
    }
  }
  if (byName.has('[Content_Types].xml')) {
    const refuse = archive.isNamed ? failed : skipped;
    return { members: [], refused: [refuse(archive.name, 'It is an Office document. Save its table as CSV.')] };
  }
  budget.takeBytes(members.reduce((sum, { size }) => sum + size, 0));
  return { members: members.sort((a, b) => byText(a.name, b.name)), refused };
}

/** Reads only the zip's index, and refuses from that whatever is over a limit. */
export async function openZip(file: string, archive: Member, budget: Budget): Promise<Zip> {
  // Left to decode names and check sizes, yauzl gives up the whole zip for one bad entry.
  const options = { autoClose: false, decodeStrings: false, validateEntrySizes: false };
  const zip = await yauzl.openPromise(file, options).catch(notZip);
  try {
    return { ...(await list(zip, file, archive, budget)), close: (): void => zip.close() };
  } catch (error) {
    zip.close();
    return notZip(error);
  }
}
