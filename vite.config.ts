import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type UserConfig } from 'vite';
import { explorerHeadStart, gzipped } from './scripts/vite-plugins.ts';
import { programs } from './scripts/vite-programs.ts';

const page = (): UserConfig => ({
  root: 'src/web',
  plugins: [react(), tailwindcss(), explorerHeadStart(), gzipped()],
  build: { outDir: '../../dist/web', emptyOutDir: true, chunkSizeWarningLimit: 600 },
});

export default defineConfig(({ isSsrBuild }) => (isSsrBuild ? programs() : page()));
