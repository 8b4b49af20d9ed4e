import { readFile } from "node:fs/promises";
import { resolve } from "node:path";

import type { Plugin } from "esbuild";

/** Functions that our lexer and parser switch off: grammar validation, lexer tuning, recovery, trees and content assist. */
const UNUSED = [
  "perform(Warning)?RuntimeChecks",
  "validate\\w+",
  "getOptimizedStartCodesIndices",
  "canMatchCharCode",
  "clearRegExpParserCache",
  "computeAllProdsFollows",
  "attemptInRepetitionRecovery",
  "createBase\\w+Constructor\\w*",
  "nextPossibleTokensAfter",
];
const DECLARATION = new RegExp(`export function (${UNUSED.join("|")})\\(`, "g");

/**
 * As published, Chevrotain takes 40 of the entry point's 45 kB and loads some 600 lodash modules at start-up. This
 * bundles it without its unused functions, and with the platform's own in place of lodash. bundle.test.ts checks that
 * the result parses as the published package does.
 */
const slimChevrotain: Plugin = {
  name: "slim-chevrotain",
  setup(build) {
    build.onResolve({ filter: /^lodash-es$/ }, () => ({ path: resolve("packages/dsl/build/lodash.ts") }));
    build.onLoad({ filter: /chevrotain[\\/]lib[\\/]src[\\/].*\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8"))
        .replace(DECLARATION, "export function $1() { return []; }\nfunction $1Unused(")
        .replace("new RegExpParser()", "undefined"),
    }));
  },
};

/** The tsup options of `@alidade/dsl`. */
export const withSlimChevrotain = {
  noExternal: [/^(chevrotain|@chevrotain\/.*|lodash-es)$/],
  esbuildPlugins: [slimChevrotain],
  banner: { js: "/*! Includes a reduced build of Chevrotain, Apache-2.0: https://github.com/Chevrotain/chevrotain */" },
};
