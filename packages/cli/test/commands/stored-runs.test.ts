import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { openStore } from "@alidade/core";
import { describe, expect, it } from "vitest";

import { alidade, project } from "#test/command.js";
import { task } from "#test/spec.js";

import { halfRightProject, numberedTasks, says, spec } from "./support.js";

const runIn = async (cwd, ...args) => (await alidade(["run", ...args, "--json"], { cwd })).json();
const idsIn = async (cwd) => (await alidade(["runs", "--json"], { cwd })).json().runs.map(({ id }) => id);

describe("show and report", () => {
  it("give back what run gave", async () => {
    const cwd = halfRightProject();
    const result = await runIn(cwd, "spec.yaml");
    expect((await alidade(["show", "last", "--json"], { cwd })).json()).toEqual(result);
    expect((await alidade(["show", result.runId], { cwd })).stdout).toContain("1 passed, 1 failed, 0 errored");
    expect((await alidade(["report", "last", "--format", "junit"], { cwd })).stdout).toContain("<failure");
    expect((await alidade(["report", "last"], { cwd })).stdout).toMatch(/^# /);
  });

  it("show finds a task by a part of its path, and refuses to guess", async () => {
    const cwd = project({ "spec.yaml": spec([says("yes")]), ...numberedTasks(11, (n) => task(`Number ${n}?`, "no")) });
    await runIn(cwd, "spec.yaml");
    const { stdout } = await alidade(["show", "last", "t1"], { cwd });
    expect(stdout).toMatch(/Question +Number 1\?[^]*Answer +yes\nChecks +✗ raw =/);
    const ambiguous = await alidade(["show", "last", "1"], { cwd });
    expect(ambiguous).toMatchObject({ status: 2, stderr: expect.stringContaining("fits 3 tasks") });
    expect((await alidade(["show", "last", "t1", "--attempt", "2"], { cwd })).status).toBe(2);
  });
});

describe("rescore", () => {
  it("grades stored answers with the mended task, as a new run", async () => {
    const cwd = halfRightProject();
    const first = await runIn(cwd, "spec.yaml");
    const mended = task("The capital of Peru?", "Paris", { category: "america" });
    writeFileSync(join(cwd, "tasks/peru.json"), JSON.stringify(mended));
    const second = (await alidade(["rescore", "last", "--json"], { cwd })).json();
    expect(second.summary.passed).toBe(2);
    expect(await idsIn(cwd)).toEqual([second.runId, first.runId]);
  });
});

describe("compare", () => {
  it("exits 1 for a regression only", async () => {
    const cwd = project({
      "good.yaml": spec([says("yes")]),
      "bad.yaml": spec([says("no")]),
      ...numberedTasks(12, (number) => task(`Number ${number}?`, "yes")),
    });
    const [good, bad] = [(await runIn(cwd, "good.yaml")).runId, (await runIn(cwd, "bad.yaml")).runId];
    const worse = await alidade(["compare", good, bad], { cwd });
    expect(worse.status).toBe(1);
    expect(worse.stdout).toMatch(/▼ tasks\/t1\.json[^]*-100\.0 points[^]*Verdict +worse/);
    const better = await alidade(["compare", bad, good, "--json"], { cwd });
    expect([better.status, better.json().verdict, better.json().delta]).toEqual([0, "better", 1]);
  });
});

describe("runs delete", () => {
  it("deletes nothing when one name is wrong, and each named run once", async () => {
    const cwd = halfRightProject();
    const [first, second] = [(await runIn(cwd, "spec.yaml")).runId, (await runIn(cwd, "spec.yaml")).runId];
    expect((await alidade(["runs", "delete", first, "no-such-run"], { cwd })).status).toBe(2);
    expect((await alidade(["runs", "delete", "last", second, "--json"], { cwd })).json()).toEqual({
      deleted: [second],
    });
    expect(await idsIn(cwd)).toEqual([first]);
  });

  it("deletes by age, but not in a dry run", async () => {
    const cwd = halfRightProject();
    const { runId } = await runIn(cwd, "spec.yaml");
    const store = await openStore(join(cwd, ".alidade/alidade.db"));
    const events = [];
    for await (const { cursor, ...event } of store.events(runId))
      events.push({ ...event, at: event.at - 8 * 86_400_000 });
    await store.append("old", events);
    await store.close();

    const dryRun = await alidade(["runs", "delete", "--older-than", "1w", "--dry-run"], { cwd });
    expect(dryRun.stdout).toMatch(/^old .*\nWould delete 1 run\./m);
    expect((await alidade(["runs", "delete", "--older-than", "9d"], { cwd })).stdout).toBe("Deleted 0 runs.\n");
    expect(await idsIn(cwd)).toHaveLength(2);
    await alidade(["runs", "delete", "--older-than", "7d"], { cwd });
    expect(await idsIn(cwd)).toEqual([runId]);
  });
});
