import { spawnSync } from "node:child_process";
import { existsSync, openSync } from "node:fs";
import { join } from "node:path";

import fc from "fast-check";
import { describe, expect, it } from "vitest";

import { ALIDADE, alidade, project } from "#test/command.js";

import { printable, shellWord } from "../../src/terminal/text.js";
import { halfRightProject } from "./support.js";

describe("help", () => {
  it("loads no package", async () => {
    const cwd = project({
      "register.mjs": `import { register } from "node:module"; register("./hook.mjs", import.meta.url);`,
      "hook.mjs": `import { writeSync } from "node:fs";
        export const resolve = (name, context, next) => (writeSync(2, name + "\\n"), next(name, context));`,
    });
    const { status, stdout, stderr } = await alidade(["--help"], {
      cwd,
      env: { NODE_OPTIONS: "--import ./register.mjs" },
    });
    expect(status).toBe(0);
    expect(stdout).toContain("Usage: alidade");
    const packages = stderr.split("\n").filter((name) => name && !/^(\.|file:|node:)/.test(name));
    expect([...new Set(packages)]).toEqual([]);
  });
});

describe("a usage mistake", () => {
  it.each([
    [[], "Usage: alidade"],
    [["chek"], "Did you mean check?"],
    [["run"], "Name a spec"],
    [["run", "spec.yaml", "--repeat", "0"], "a whole number of 1 or more"],
    [["run", "spec.yaml", "--min-pass", "80"], "0.8 for 80%"],
    [["run", "spec.yaml", "--max-cost", "1,5"], "a number above 0"],
    [["run", "spec.yaml", "--store", ""], "It is empty"],
    [["run", "spec.yaml", "--live", "tools"], "--replay FILE"],
    [["run", "absent.yaml"], "absent.yaml"],
    [["runs", "delete"], "--older-than"],
    [["runs", "delete", "--older-than", "3m"], "12h, 30d or 2w"],
    [["show", "last"], "run"],
  ])("exits 2 and stores nothing: %j", async (args, message) => {
    const cwd = halfRightProject();
    const { status, stdout, stderr } = await alidade(args, { cwd });
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr).toContain(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(existsSync(join(cwd, ".alidade"))).toBe(false);
  });

  it("is one JSON document with --json, even when commander finds it", async () => {
    const { status, json } = await alidade(["run", "spec.yaml", "--repeat", "x", "--json"]);
    expect(status).toBe(2);
    expect(json().diagnostics).toMatchObject([{ severity: "error", code: "usage", line: 1, column: 1 }]);
  });
});

describe("output", () => {
  const numbers = Array.from({ length: 300_000 }, (_, index) => index);
  const input = JSON.stringify(numbers);

  it("arrives whole through a pipe", async () => {
    expect((await alidade(["eval", "json -> foreach", "--json"], { input })).json()).toEqual(numbers);
  });

  it("ends quietly when the reader closes the pipe", async () => {
    const running = alidade(["eval", "json -> foreach"], { input });
    running.child.stdout.once("data", () => running.child.stdout.destroy());
    expect(await running).toMatchObject({ status: 0, stderr: "" });
  });

  it("is a failure when it cannot be written", () => {
    const readOnly = openSync(ALIDADE, "r");
    const options = { input: "[1]", stdio: ["pipe", readOnly, "pipe"], encoding: "utf8" };
    const { status, stderr } = spawnSync(process.execPath, [ALIDADE, "eval", "json"], options);
    expect(status).toBe(3);
    expect(stderr).toContain("Could not write the output");
  });
});

describe("text for a terminal", () => {
  const anyText = fc.string({ unit: fc.integer({ min: 1, max: 0xb0 }).map((code) => String.fromCharCode(code)) });

  it("holds no control character, and as JSON keeps its meaning", () => {
    fc.assert(
      fc.property(anyText, (text) => {
        expect(printable(text).replace(/[\t\n]/g, "")).not.toMatch(/\p{Cc}/u);
        expect(JSON.parse(printable(JSON.stringify(text)))).toBe(text);
      }),
      { seed: 1 },
    );
  });

  it("quotes a suggested command's words so that a shell reads them back", () => {
    fc.assert(
      fc.property(anyText, (word) => {
        expect(spawnSync("sh", ["-c", `printf %s ${shellWord(word)}`], { encoding: "utf8" }).stdout).toBe(word);
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});
