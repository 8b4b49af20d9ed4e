import type { KnipConfig } from "knip";

const config: KnipConfig = {
  paths: { "#test/*": ["./test/support/*"] },
  workspaces: {
    ".": {
      entry: [
        "bench/*.ts",
        "bench/peers/*.mjs",
        "bench/suite/*-server.ts",
        "examples/**/*.{ts,mjs}",
        "test/support/mcp/*",
        "test/**/*.test.ts",
      ],
    },
    "packages/*": { entry: ["src/index.ts", "test/**/*.test{,-d}.ts"], paths: { "#test/*": ["../../test/support/*"] } },
  },
};

export default config;
