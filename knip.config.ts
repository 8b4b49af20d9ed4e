import type { KnipConfig } from "knip";

const TESTS = "test/**/*.test{,-d}.ts";

/** `entry` lists public entry points, and files that are started or named by their path. */
const workspace = (entry: string[], ignoreDependencies: string[] = []): object => ({
  entry: [TESTS, ...entry],
  paths: { "#test/*": ["../../test/support/*"] },
  ignoreDependencies,
});

export default {
  // System programs, and the dashboard's own build tool.
  ignoreBinaries: ["python3.11", "script", "unshare", "vite"],
  ignoreIssues: {
    // Its `imports` are assets, found with `require.resolve`.
    "packages/universe/package.json": ["subpaths"],
    // A plugin is a default export.
    "packages/universe/src/index.ts": ["duplicates"],
  },
  workspaces: {
    ".": {
      entry: [TESTS, "test/support/mcp/*", "bench/*.ts", "bench/**/{*-server,library}.ts", "examples/**/*.{ts,mjs}"],
      paths: { "#test/*": ["./test/support/*"] },
      // Peers are installed outside the checkout.
      ignore: ["bench/peers/**"],
      // Tests start these as programs.
      ignoreDependencies: [
        "@arethetypeswrong/cli",
        "@modelcontextprotocol/conformance",
        "@modelcontextprotocol/server-everything",
        "@modelcontextprotocol/server-filesystem",
        "@notionhq/notion-mcp-server",
        "@playwright/mcp",
        "publint",
      ],
    },
    "packages/dsl": workspace(["src/{,spec/,graph/,zod/}index.ts", "build/lodash.ts"]),
    // Tests run on the built-in plugin, and inversify needs reflect-metadata as a peer.
    "packages/core": workspace(
      ["src/{,testing/,reports/}index.ts", "test/store/writer.ts"],
      ["@alidade/plugins", "reflect-metadata"],
    ),
    "packages/plugins": workspace(["src/index.ts"]),
    "packages/universe": workspace(["src/{,import/}index.ts", "test/stand-ins/github-server.mjs"]),
    // The font is imported by a style sheet.
    "packages/web": workspace(
      ["src/{,queue/,contract/}index.ts", "dashboard/src/main.tsx", "dashboard/vite.config.ts"],
      ["@alidade/plugins", "@fontsource-variable/inter"],
    ),
    "packages/cli": workspace(["src/main.ts"]),
  },
} satisfies KnipConfig;
