// What set-up has installed under a data folder, which is how an agent or a hub there finds it.
import { join } from 'node:path';
import { z } from 'zod';
import { torchDeviceSchema, torchProbeSchema } from '../../core/torch/probe.ts';
import { readJsonFile, writeJsonFile } from '../../machine/json-file.ts';

export const installedTorchSchema = z.object({
  tag: z.string().describe('Such as stable/cu130; `default` for the one that vLLM brought'),
  index_url: z.string().nullable().describe('Without its password. Null for the default index'),
  version: z.string().nullable(),
  device: torchDeviceSchema.describe('What the build is for'),
  forced: z.boolean().optional().describe('The user chose it, so a later set-up leaves it be'),
  probe: torchProbeSchema.describe('As set-up left it, which may be failed'),
});

const version = z.string().nullable();

const installedSchema = z.object({
  ollama: z.object({ program: z.string(), version }).optional(),
  comfyui: z.object({ dir: z.string(), python: z.string(), version, torch: installedTorchSchema }).optional(),
  vllm: z.object({ program: z.string(), python: z.string(), version, torch: installedTorchSchema }).optional(),
});

export type Installed = z.infer<typeof installedSchema>;
export type InstalledTorch = z.infer<typeof installedTorchSchema>;

export const enginesFolder = (home: string): string => join(home, 'engines');

const fileOf = (home: string): string => join(enginesFolder(home), 'installed.json');

/** Empty where set-up has never run, or its record is damaged: running it again writes a new one. */
export const readInstalled = (home: string): Installed => readJsonFile(fileOf(home), installedSchema) ?? {};

/** Replaces the entries that are given. */
export function recordInstalled(home: string, entries: Installed): void {
  writeJsonFile(fileOf(home), { ...readInstalled(home), ...entries });
}
