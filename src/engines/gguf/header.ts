// Checks a model's file before llama.cpp sees it, since its own errors are terse and some are crashes.
import { accessSync, constants, statSync } from 'node:fs';
import { GGMLFileQuantizationType, type GGUFParseOutput, gguf } from '@huggingface/gguf';
import { messageOf, PitwallError, systemCode } from '../../core/errors.ts';
import { formatBytes } from '../../core/format.ts';
import { startsAsGguf } from './files.ts';
import { shardsOf } from './shards.ts';

export interface Header {
  /** More than one for a split model. llama.cpp is given the first. */
  files: [string, ...string[]];
  quantization: string | null;
  synthetic: boolean;
  /** The longest context that it was trained for. */
  context: number | null;
}

function bad(message: string): PitwallError {
  return new PitwallError('bad_model', message);
}

function checkFile(path: string): number {
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    if (systemCode(error) !== 'ENOENT' && systemCode(error) !== 'ENOTDIR') {
      throw bad(`Cannot read ${path} (${messageOf(error)}). Check the path and its permissions.`);
    }
    throw new PitwallError(
      'unknown_model',
      `There is no file at ${path}. The built-in engine takes the path of a GGUF file, hf:owner/repo[:quant] or shape:NAME.`,
    );
  }
  const stats = statSync(path);
  if (stats.isDirectory()) throw bad(`${path} is a folder. Give the path of a .gguf file.`);
  if (!startsAsGguf(path)) {
    throw bad(`${path} is not a GGUF file. Download the model in GGUF form, or convert it with llama.cpp's tools.`);
  }
  return stats.size;
}

/** Where the last tensor starts. llama.cpp, which knows every type's size, finds a cut inside that one. */
function leastSize({ tensorInfos, tensorDataOffset, tensorInfoByteRange }: GGUFParseOutput): number {
  return tensorInfos.reduce(
    (end, { offset }) => Math.max(end, Number(tensorDataOffset + offset)),
    tensorInfoByteRange[1],
  );
}

async function parse(path: string): Promise<Record<string, unknown>> {
  const size = checkFile(path);
  const parsed = await gguf(path, { allowLocalFile: true }).catch((error: unknown) => {
    throw bad(`The header of ${path} is cut short or damaged (${messageOf(error)}). Download or copy it again.`);
  });
  // The parser reads zeros past the end of the file, so a header that is cut short ends up here too.
  if (leastSize(parsed) > size) {
    throw bad(
      `${path} is cut short: it ends at ${formatBytes(size)}, before its data does. Download or copy it again.`,
    );
  }
  return { ...parsed.metadata };
}

function checkGenerates(path: string, metadata: Record<string, unknown>): void {
  const architecture = metadata['general.architecture'];
  const pooled = Number(metadata[`${architecture}.pooling_type`] ?? 0) > 0;
  if (pooled || metadata[`${architecture}.attention.causal`] === false || /bert|encoder/.test(`${architecture}`)) {
    throw bad(`${path} is an embedding model, which generates no text. Choose a chat or completion model.`);
  }
  if (metadata['tokenizer.ggml.model'] === undefined) {
    throw bad(
      `${path} has no tokenizer, so it is a projector, an adapter or an image model. Choose a language model's own file.`,
    );
  }
}

export async function readHeader(path: string): Promise<Header> {
  const files = shardsOf(path);
  const metadata = await parse(files[0]);
  for (const shard of files.slice(1)) await parse(shard);
  checkGenerates(path, metadata);
  const type = metadata['general.file_type'];
  return {
    files,
    quantization: typeof type === 'number' ? (GGMLFileQuantizationType[type] ?? null) : null,
    synthetic: metadata['pitwall.shape'] !== undefined,
    context: Number(metadata[`${metadata['general.architecture']}.context_length`]) || null,
  };
}
