// Bundles the playground, its editor and the npm package into the page's folder pkg/playground.

import { defineConfig } from "vite";

const output = { entryFileNames: "[name].js", assetFileNames: "[name][extname]" };

export default defineConfig({
  base: "./",
  resolve: { tsconfigPaths: true },
  worker: { format: "es", rolldownOptions: { output } },
  build: {
    outDir: "../site/pkg/playground",
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { input: "main.js", output, checks: { bundlerTimings: false } },
  },
});
