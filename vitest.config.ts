import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";

import { defaultExclude, defineConfig } from "vitest/config";

import { testsOutOfReach } from "./test/support/programs.js";

const root = fileURLToPath(new URL(".", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@alidade\/([a-z]+)(\/[a-z]+)?$/, replacement: `${root}packages/$1/src$2/index.ts` },
      { find: /^#test\/(.*)\.js$/, replacement: `${root}test/support/$1.ts` },
    ],
  },
  test: {
    include: ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"],
    exclude: [...defaultExclude, ...testsOutOfReach()],
    // Most tests wait on other processes, so even two cores keep two workers busy.
    maxWorkers: Math.max(2, availableParallelism() >> 1),
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
