import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Plugin, Rolldown } from 'vite';

/** A chunk with all that it imports, the largest first. */
function neededBy(chunk: Rolldown.OutputChunk, bundle: Rolldown.OutputBundle): Rolldown.OutputChunk[] {
  const found = new Set([chunk]);
  for (const { imports } of found) for (const name of imports) found.add(bundle[name] as Rolldown.OutputChunk);
  return [...found].sort((a, b) => b.code.length - a.code.length);
}

const FIRST_ASKED = ['/api/session', '/api/dashboard/names', '/api/dashboard/catalog'];

/** Writes `explorer.html`, which asks for the Explorer's code and first replies at once, and not after the router has started. */
export function explorerHeadStart(): Plugin {
  return {
    name: 'explorer-head-start',
    writeBundle({ dir = '' }, bundle): void {
      const page = Object.values(bundle).find(
        (file): file is Rolldown.OutputChunk =>
          file.type === 'chunk' && file.moduleIds.some((id) => id.endsWith('/pages/explorer/page.tsx')),
      );
      if (!page) throw new Error("The Explorer's page is in no chunk.");
      const links = neededBy(page, bundle).map(
        ({ fileName }) => `<link rel="modulepreload" crossorigin href="/${fileName}">`,
      );
      links.unshift(...FIRST_ASKED.map((path) => `<link rel="preload" as="fetch" crossorigin href="${path}">`));
      const html = `${(bundle['index.html'] as Rolldown.OutputAsset).source}`;
      writeFileSync(join(dir, 'explorer.html'), html.replace('</head>', `${links.join('\n')}\n</head>`));
    },
  };
}

/** Once here, so that the hub spends nothing on it while a browser waits. */
export function gzipped(): Plugin {
  return {
    name: 'gzipped',
    writeBundle({ dir = '' }, bundle): void {
      for (const file of Object.values(bundle).filter(({ fileName }) => fileName.startsWith('assets/'))) {
        const content = file.type === 'chunk' ? file.code : file.source;
        writeFileSync(join(dir, `${file.fileName}.gz`), gzipSync(content, { level: 9 }));
      }
    },
  };
}
