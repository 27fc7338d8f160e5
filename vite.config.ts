import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { explorerHeadStart, gzipped } from './scripts/vite-plugins.ts';

export default defineConfig({
  root: 'src/web',
  plugins: [react(), tailwindcss(), explorerHeadStart(), gzipped()],
  build: { outDir: '../../dist/web', emptyOutDir: true, chunkSizeWarningLimit: 600 },
});
