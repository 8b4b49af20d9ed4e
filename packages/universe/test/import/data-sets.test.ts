import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { describe, expect, it } from "vitest";

import { during } from "#test/loopback.js";
import { jsonLines } from "#test/spec.js";
import { actionFor } from "../../../core/src/effects/permissions.js";
import { BROWSECOMP, browseCompCsv, GAIA, HLE, parquet, startDataSets } from "../stand-ins/data-sets.js";
import { imported } from "./support.js";

const pairs = ({ written }) =>
  written.map(({ question, evaluators }) => [question, evaluators[0].op_args.correct_answer]);
const ids = ({ written }) => written.map(({ id }) => id);

describe("browsecomp", () => {
  it("decrypts the download into tasks with MCP-Universe's names, which git ignores", async () => {
    const result = await imported({ source: "browsecomp" }, await during(startDataSets()));
    expect(pairs(result)).toEqual(BROWSECOMP.map(({ problem, answer }) => [problem, answer]));
    expect(result.names).toEqual(["browse_comp_test_0001.json", "browse_comp_test_0002.json"]);
    expect(result.written[0]).toMatchObject({ literal: true, category: "Geography" });
    expect(readFileSync(join(result.cwd, "deepresearch/browsecomp/.gitignore"), "utf8")).toMatch(/^\*$/m);
  });

  it("refuses a row that its canary does not decrypt, and writes nothing", async () => {
    const files = { "copy.csv": `${browseCompCsv()}A plain question?,Plain,Art,canary\n` };
    const { error, cwd } = await imported({ source: "browsecomp", file: "copy.csv" }, { files });
    expect(error.message).toMatch(/^copy.csv:4:1: The row's canary does not decrypt its problem/);
    expect(readdirSync(cwd)).toEqual(["copy.csv"]);
  });
});

describe("hle", () => {
  it("gives the same tasks from a download, Parquet and JSON Lines, and reports the images", async () => {
    const standIn = await during(startDataSets());
    const result = await imported({ source: "hle" }, standIn);
    expect(pairs(result)).toEqual([
      [HLE[0].question, "412 metres"],
      [HLE[2].question, "007"],
    ]);
    expect(result.leftOut).toEqual([{ reason: expect.stringContaining("image"), ids: ["h-2"] }]);
    for (const content of [parquet(HLE), jsonLines(HLE)]) {
      expect((await imported({ source: "hle", file: "copy" }, { files: { copy: content } })).written).toEqual(
        result.written,
      );
    }
    expect(standIn.storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it("says how to get past the gate, and names a failed download", async () => {
    const { env, storage } = await during(startDataSets());
    const gated = await imported({ source: "hle" }, { env: { ...env, HF_TOKEN: "" } });
    expect(gated.error.message).toMatch(
      /Accept its terms at https:\/\/huggingface.co\/datasets\/cais\/hle and set HF_TOKEN/,
    );
    storage.outage = 503;
    const failed = await imported({ source: "hle" }, { env });
    expect(failed.error).toMatchObject({ code: "download-failed", message: expect.stringContaining("HTTP 503") });
    expect(readdirSync(failed.cwd)).toEqual([]);
  });

  it.each([
    [parquet(HLE).slice(0, 200), /Parquet file cannot be read/],
    [parquet(GAIA), /There is no `id` among `task_id`/],
    ["version https://git-lfs.github.com/spec/v1\n", /Git LFS pointer/],
  ])("refuses a wrong or broken file (%#)", async (copy, message) => {
    expect((await imported({ source: "hle", file: "copy" }, { files: { copy } })).error.message).toMatch(message);
  });
});

describe("gaia", () => {
  const files = { "saved/metadata.jsonl": jsonLines(GAIA), "ids.csv": "task_id\ng-3\ng-9\n" };
  const file = "saved/metadata.jsonl";

  it("downloads the text-only questions that MCP-Universe scores", async () => {
    const result = await imported({ source: "gaia" }, await during(startDataSets()));
    expect(result.names).toEqual(["gaia_validation_0001.json"]);
    expect(result.written[0]).toMatchObject({ id: "g-1", category: "level 1" });
    expect(result.leftOut).toEqual([{ reason: expect.any(String), ids: ["g-2", "g-3"] }]);
  });

  it("imports a saved copy without the network, under other names unless ids are given", async () => {
    const whole = await imported({ source: "gaia", file }, { files });
    expect(whole.names).toEqual(["gaia_0001.json", "gaia_0002.json"]);
    expect(whole.leftOut).toEqual([{ reason: expect.stringContaining("--all"), ids: ["g-2"] }]);
    const chosen = await imported({ source: "gaia", file, ids: "ids.csv" }, { files });
    expect(ids(chosen)).toEqual(["g-3"]);
    expect(chosen.leftOut[0]).toEqual({ reason: expect.stringContaining("the file lacks"), ids: ["g-9"] });
  });

  it("with --all, keeps each attachment and lets the agent open only that file", async () => {
    const result = await imported({ source: "gaia", all: true }, await during(startDataSets()));
    expect(ids(result)).toEqual(["g-1", "g-2", "g-3"]);
    const { question, mcp_servers } = result.written[1];
    const uri = /file:\S+$/.exec(question)[0];
    expect(readFileSync(fileURLToPath(uri), "utf8")).toBe("The total is 17.");
    const action = (asked) => actionFor(mcp_servers.at(-1).permissions, "convert_to_markdown", { uri: asked });
    expect([uri, `${uri}/../../gaia_0002.json`, "file:///other"].map(action)).toEqual(["allow", "reject", "reject"]);
  });

  it.each([
    [GAIA, /:2:1: The attachment g-2 \(a\).txt is not beside this file/],
    [[{ ...GAIA[1], file_name: "../other.txt" }], /without a folder/],
    [[{ ...GAIA[0], "Final answer": "?" }], /No question can be imported. Left out: 1 whose answer is not published/],
  ])("refuses a missing attachment, a path and the test split (%#)", async (rows, message) => {
    const { error } = await imported({ source: "gaia", file, all: true }, { files: { [file]: jsonLines(rows) } });
    expect(error.message).toMatch(message);
  });
});

it("leaves an existing folder as it is, before any download", async () => {
  const { env, storage } = await during(startDataSets());
  const { error, cwd } = await imported(
    { source: "hle" },
    { env, files: { "deepresearch/hle_text_only/mine.json": "{}" } },
  );
  expect(error.code).toBe("output-exists");
  expect(readdirSync(join(cwd, "deepresearch/hle_text_only"))).toEqual(["mine.json"]);
  expect(storage.requests).toEqual([]);
});
