import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";

import { describe, expect, it } from "vitest";

import { alidade, project, repositoryPath } from "#test/command.js";
import { execute } from "#test/npm.js";

const samplesOf = (page, languages) =>
  Array.from(
    readFileSync(repositoryPath(page), "utf8").matchAll(new RegExp(`^\`\`\`(?:${languages})\n(.*?)^\`\`\``, "gms")),
    ([, code]) => code,
  );

const install = (cwd) => symlinkSync(repositoryPath("node_modules"), join(cwd, "node_modules"));

describe.each([
  "docs/library.md",
  ...["dsl", "core", "plugins", "universe"].map((name) => `packages/${name}/README.md`),
])("%s", (page) => {
  it.each(samplesOf(page, "js").map((code, index) => [index + 1, code]))(
    "sample %i prints what it says",
    async (_, code) => {
      const cwd = project({ "sample.mjs": code });
      install(cwd);
      await alidade(["init"], { cwd });
      const promised = Array.from(code.matchAll(/console\.log\(.*\); \/\/ (.*)/g), ([, line]) => `${line}\n`);
      expect(await execute(process.execPath, ["sample.mjs"], cwd, { FORCE_COLOR: "0" })).toBe(promised.join(""));
    },
  );
});

it("docs/plugins.md has a benchmark that passes with nothing installed, and tests that pass", async () => {
  const files = samplesOf("docs/plugins.md", "js|yaml").map((code) => [/^(?:\/\/|#) (\S+)/.exec(code)[1], code]);
  const cwd = project(Object.fromEntries(files));
  expect((await alidade(["run", "my-benchmark.yaml", "--json"], { cwd })).json().summary.passed).toBe(1);
  install(cwd);
  expect(await execute(process.execPath, ["--test", "plugins.test.mjs"], cwd)).toMatch(/pass [1-9]/);
});
