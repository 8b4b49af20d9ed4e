import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

import { VERSION } from "@alidade/core";

import workspace from "../../../../package.json" with { type: "json" };
import type { ProjectFiles } from "./write-project.js";

export const PLUGIN_IGNORES = ["node_modules/", "dist/", ".env", ".alidade/"];

const OURS = ["@alidade/core", "@alidade/dsl"];

const folderOf = (name: string): string => fileURLToPath(new URL("..", import.meta.resolve(name)));

/** A checkout that has only been started, and never fully built, has none. */
export const hasTypes = (): boolean => existsSync(join(folderOf("@alidade/core"), "dist/types"));

/** The real path that a folder will have once it is made. npm resolves a `file:` dependency from there. */
function realFolder(folder: string): string {
  return existsSync(folder) ? realpathSync(folder) : join(realFolder(dirname(folder)), basename(folder));
}

function manifest(name: string, folder: string): object {
  const each = (valueOf: (name: string) => unknown): object =>
    Object.fromEntries(OURS.map((one) => [one, valueOf(one)]));
  const { typescript, "@types/node": nodeTypes } = workspace.devDependencies;
  return {
    name,
    version: "0.1.0",
    description: "An Alidade plugin.",
    keywords: ["alidade-plugin"],
    type: "module",
    engines: workspace.engines,
    files: ["dist"],
    exports: { ".": { types: "./dist/index.d.ts", default: "./dist/index.js" } },
    scripts: { build: "tsc", pretest: "npm run build", test: "node --test", prepack: "npm test" },
    peerDependencies: each(() => `^${VERSION}`),
    // npm would look a required peer up on the registry, where the name is not ours.
    peerDependenciesMeta: each(() => ({ optional: true })),
    devDependencies: {
      ...each((one) => `file:${relative(realFolder(resolve(folder)), folderOf(one)).replaceAll(sep, "/")}`),
      "@types/node": nodeTypes,
      typescript,
    },
  };
}

const TSCONFIG = {
  compilerOptions: {
    target: "ES2023",
    module: "NodeNext",
    types: ["node"],
    strict: true,
    skipLibCheck: true,
    declaration: true,
    rootDir: "src",
    outDir: "dist",
  },
  include: ["src"],
};

/** A package with one agent and one op. Their names start with its own, so that they clash with no other plugin's. */
export function pluginFiles(name: string, folder: string): ProjectFiles {
  const prefix = name.replace(/alidade-plugin-|^@/g, "").replace(/[^a-z\d]+/g, "-");
  const agent = `${prefix}.second-look`;
  const op = `${prefix}.max_words`;
  return {
    "package.json": `${JSON.stringify(manifest(name, folder), null, 2)}\n`,
    "tsconfig.json": `${JSON.stringify(TSCONFIG, null, 2)}\n`,
    "src/index.ts": `import { defineAgent, defineOp, definePlugin, ref, z } from "@alidade/core";
import { types } from "@alidade/dsl";

const secondLook = defineAgent({
  type: "${agent}",
  description: "Answers with its tools, then has the model check that answer.",
  config: z.object({
    llm: ref("llm").describe("The model that it asks."),
    max_iterations: z.int().positive().default(10).describe("The most model turns for the draft."),
  }),
  async run({ prompt, history = [] }, { config, settings, loop, generate }) {
    const question = [settings.instruction, prompt].filter(Boolean).join("\\n\\n");
    const draft = await loop({
      llm: config.llm,
      maxTurns: config.max_iterations,
      opening: [...history, { role: "user", text: question }],
    });
    if (draft.stop && draft.stop !== "answered") return draft;
    const review = \`\${question}\\n\\nCheck this draft, and reply with the final answer alone:\\n\${draft.text}\`;
    return { text: (await generate(config.llm, { prompt: review })).text };
  },
});

const maxWords = defineOp({
  name: "${op}",
  description: "The text has at most this many words.",
  actual: types.text,
  expected: z.int().positive(),
  run(actual, { expected }) {
    const words = String(actual).match(/\\S+/g)?.length ?? 0;
    return words <= expected ? { passed: true } : { passed: false, reason: \`It has \${words} words.\` };
  },
});

export default definePlugin({ name: "${name}", agents: [secondLook], ops: [maxWords] });
`,
    "test/plugin.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";

import { contractTests, testRun } from "@alidade/core/testing";

import plugin from "../dist/index.js";

const samples = {
  agents: { "${agent}": { config: { llm: "model" } } },
  ops: { "${op}": { value: 2, pass: ["Canberra"], fail: ["It is Canberra."] } },
};
for (const { name, run } of contractTests(plugin, samples)) test(name, run);

test("the second look replaces the draft", async () => {
  const { trials } = await testRun(
    {
      plugins: [plugin],
      agent: { type: "${agent}", config: { llm: "model" } },
      script: (_, { question }) => (question.includes("Sydney") ? "Canberra" : "Sydney"),
    },
    [{ question: "What is the capital of Australia?", evaluators: [{ func: "raw", op: "=", value: "Canberra" }] }],
  );
  assert.equal(trials[0].status, "passed");
});
`,
    "benchmark.yaml": `kind: plugins
spec:
  use: [./src/index.ts] # Where it is installed: ["${name}"]
---
kind: llm
spec:
  name: model
  type: scripted
  config:
    rules:
      - { match: Check this draft, turns: [{ text: Canberra }] }
      - { turns: [{ text: I believe that it is Sydney. }] }
---
kind: agent
spec:
  name: assistant
  type: ${agent}
  config: { llm: model }
---
kind: benchmark
spec:
  agent: assistant
  tasks:
    - question: What is the capital of Australia?
      evaluators:
        - { func: raw, op: "=", value: Canberra }
        - { func: raw, op: ${op}, value: 3 }
`,
    "README.md": `# ${name}

An Alidade plugin. It adds the agent type \`${agent}\` and the op \`${op}\`.

Install it with \`npm install ${name}\`, and name it in a spec:

\`\`\`yaml
kind: plugins
spec:
  use: ["${name}"]
\`\`\`

## Working on it

\`\`\`sh
npm install
npm test
alidade run benchmark.yaml
npm publish
\`\`\`

The two \`file:\` entries of \`devDependencies\` link to an Alidade on this machine. On another, point them at its copy.
`,
  };
}
