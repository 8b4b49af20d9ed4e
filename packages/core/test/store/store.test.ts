import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

import fc from "fast-check";
import { sql } from "kysely";
import Libsql from "libsql";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

import { openStore } from "@alidade/core";
import { project, repositoryPath } from "#test/command.js";
import { freePort, startPostgres } from "#test/services.js";
import { collect } from "#test/waiting.js";

import { modelCall, runStart, trial, trialEnd } from "./journal.js";
import { open } from "./open.js";

let postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres.stop());

const WRITER = repositoryPath("packages/core/test/store/writer.ts");
const newFile = () => join(project(), ".alidade", "alidade.db");
const connectionOf = (store) => store.extend({ name: "test", migrations: [] });

describe.each([
  ["SQLite", newFile],
  ["Postgres", () => postgres.createDatabase()],
])("on %s", (_engine, newLocation) => {
  test("one claimant has a run at a time, and it cannot be deleted meanwhile", async () => {
    const location = await newLocation();
    const [one, other] = [await open(location), await open(location)];
    const release = await one.claim("run");
    expect([await one.isClaimed("run"), await other.isClaimed("run"), await other.isClaimed("next")]).toEqual([
      true,
      true,
      false,
    ]);
    await expect(other.claim("run")).rejects.toThrow("still going");
    await expect(other.deleteRun("run")).rejects.toThrow("still going");
    await release();
    await expect.poll(() => other.isClaimed("run")).toBe(false);
    await (
      await other.claim("run")
    )();
  });

  const started = async () => {
    const store = await open(await newLocation());
    await store.append("r1", [runStart()]);
    return store;
  };

  test("a run's record follows its events, through a resume", async () => {
    const store = await started();
    const error = { code: "budget", message: "spent" };
    await store.append("r1", [
      modelCall("a"),
      modelCall("a", { replayed: true }),
      modelCall("a", { reply: undefined, cost: null, error }),
      trialEnd(trial(0)),
      trialEnd(trial(1, "errored")),
      { type: "run.end", at: 3000.5, status: "stopped", error },
    ]);
    expect(await store.run("r1")).toMatchObject({ status: "stopped", error, updatedAt: 3000.5, spent: 0.25 });

    await store.append("r1", [runStart({ at: 4000, planned: 9, inputs: { alidade: "0.2.0" } })]);
    await store.append("r1", [trialEnd(trial(1, "errored")), trialEnd(trial(1, "failed"))]);
    expect(await store.run("r1")).toMatchObject({
      status: "running",
      error: null,
      startedAt: 1000,
      header: { planned: 9 },
      counts: { trials: 2, passed: 1, failed: 1, errored: 0 },
    });
    expect((await store.provenance("r1")).alidade).toBe("0.2.0");
    expect(await collect(store.trials("r1"))).toEqual([trial(0), trial(1, "failed")]);
    expect(await store.trial("r1", trial(1).id)).toEqual(trial(1, "failed"));
    expect(await store.trial("r1", "other")).toBeUndefined();
  });

  test("one unpriced reply makes the spending unknown for good (known failure 32)", async () => {
    const store = await started();
    await store.append("r1", [modelCall("a"), modelCall("a", { cost: null })]);
    await store.append("r1", [modelCall("a")]);
    expect((await store.run("r1")).spent).toBeNull();
  });

  test("runs are found by id, prefix or last, listed by project, and deleted", async () => {
    const store = await open(await newLocation());
    for (const [index, id] of ["ab", "abc1", "abc2", "x_z"].entries()) {
      await store.append(id, [runStart({ at: index, project: `p${index % 2}` }), trialEnd(trial(0))]);
    }
    const idOf = async (reference) => (await store.run(reference)).id;
    expect([await idOf("ab"), await idOf("x"), await idOf("last")]).toEqual(["ab", "x_z", "x_z"]);
    await expect(store.run("abc")).rejects.toMatchObject({ code: "ambiguous-run", invalidInput: true });
    for (const missing of ["%", "", "a\0"]) {
      await expect(store.run(missing)).rejects.toMatchObject({ code: "unknown-run", invalidInput: true });
    }
    expect(await store.runs({ offset: 1, limit: 2 })).toMatchObject({
      total: 4,
      items: [{ id: "abc2" }, { id: "abc1" }],
    });
    expect(await store.runs({ projects: ["p0"] })).toMatchObject({ total: 2, items: [{ id: "abc2" }, { id: "ab" }] });
    expect(await store.runs({ projects: [] })).toEqual({ total: 0, items: [] });

    await store.deleteRun("x_z");
    await expect(store.append("x_z", [modelCall("a")])).rejects.toMatchObject({ code: "unknown-run", fatal: true });
    await store.append("new", [runStart()]);
    expect(await collect(store.events("new"))).toHaveLength(1);
    expect(await collect(store.trials("new"))).toEqual([]);
    expect(await collect(store.trials("ab"))).toHaveLength(1);
  });

  test("trials and events are filtered, paged and ordered across batches", async () => {
    const store = await started();
    const trials = Array.from({ length: 700 }, (_, index) =>
      trial(index >> 1, index % 7 ? "passed" : "failed", { attempt: (index % 2) + 1, category: `c${index % 3}` }),
    );
    trials[5].answer = "Die STRAßE ist 100% schön";
    await store.append(
      "r1",
      trials.toReversed().flatMap((each) => [modelCall(each.id), trialEnd(each)]),
    );

    expect(await collect(store.trials("r1"))).toEqual(trials);
    const wanted = trials.filter(({ status, category }) => status === "failed" && category === "c1");
    const request = { status: "failed", category: "c1", agent: "solver", benchmark: "bench", offset: 3, limit: 4 };
    expect(await store.trialPage("r1", request)).toEqual({ total: wanted.length, items: wanted.slice(3, 7) });
    for (const text of ["SCHÖN", "straße", "%"])
      expect((await store.trialPage("r1", { text })).items).toEqual([trials[5]]);
    expect((await store.trialPage("r1", { text: "TASKS/349." })).total).toBe(2);

    const events = await collect(store.events("r1"));
    expect(events.map(({ cursor }) => cursor)).toEqual(Array.from({ length: 1401 }, (_, index) => index + 1));
    expect(await collect(store.events("r1", { types: ["model"], after: 1000 }))).toHaveLength(200);
    expect(await collect(store.events("r1", { trial: trials[0].id }))).toEqual(events.slice(-2));
  });

  test("a toolset may be written twice", async () => {
    const store = await started();
    const toolset = { type: "toolset", at: 1, hash: "h", tools: [{ name: "add", description: "", inputSchema: {} }] };
    await store.append("r1", [toolset, toolset]);
    await store.append("r1", [toolset]);
    expect(await store.toolset("r1", "h")).toEqual(toolset.tools);
    expect(await store.toolset("r1", "other")).toBeUndefined();
  });

  test("any text survives and can be found, NUL and lone surrogates included", async () => {
    const store = await started();
    const text = fc.string({ unit: fc.constantFrom("\0", "\ud800", "\udc00", "😀", "'", '"', "\\", "\n", "a", "Σ") });
    let position = 0;
    const property = fc.asyncProperty(text, async (odd) => {
      const result = trial(position++, "passed", { task: odd, answer: odd, category: odd });
      await store.append("r1", [trialEnd(result)]);
      expect(await collect(store.trials("r1", { task: odd, category: odd, text: odd }))).toContainEqual(result);
    });
    await fc.assert(property, { seed: 6, numRuns: 40 });
  });

  test("a failed append leaves nothing behind", async () => {
    const store = await started();
    const broken = trialEnd(trial(0, "passed", { task: undefined }));
    await expect(store.append("r1", [runStart({ planned: 5 }), broken])).rejects.toMatchObject({ fatal: true });
    await store.append("r1", [trialEnd(trial(0))]);
    expect((await collect(store.events("r1"))).map(({ cursor }) => cursor)).toEqual([1, 2]);
  });

  test("several processes create a store and write one run; a follower misses nothing", async () => {
    const location = await newLocation();
    const follower = await open(location);
    const startAt = String(Date.now() + 3000);
    let isDone = false;
    const writers = Promise.all(
      [0, 1, 2].map(() => promisify(execFile)(process.execPath, ["--import", "tsx", WRITER, location, startAt])),
    ).finally(() => (isDone = true));
    const seen = [];
    for (let wasDone = false; !wasDone; await new Promise((resolve) => setTimeout(resolve, 20))) {
      wasDone = isDone;
      seen.push(...(await collect(follower.events("shared", { after: seen.at(-1)?.cursor }))));
    }
    await writers;
    expect(seen).toHaveLength(3 * 81);
    expect(await follower.run("shared")).toMatchObject({ counts: { trials: 40, passed: 40 }, spent: 30 });
  });

  test("connections of one process do not block each other", async () => {
    const location = await newLocation();
    const stores = await Promise.all([0, 1, 2, 3].map(() => open(location)));
    await Promise.all(stores.map((store, index) => store.append("r1", [runStart(), trialEnd(trial(index))])));
    expect((await stores[0].run("r1")).counts.trials).toBe(4);
  });

  test("reading creates nothing", async () => {
    const location = await newLocation();
    const store = await open(location);
    expect(await store.runs()).toEqual({ items: [], total: 0 });
    await expect(store.run("last")).rejects.toThrow(/has no runs yet/);
    await store.deleteRun("r1");
    if (!location.startsWith("postgres")) return expect(existsSync(join(location, ".."))).toBe(false);
    const client = new (await import("pg")).default.Client(location);
    await client.connect();
    const tables = await client
      .query("select 1 from pg_tables where schemaname = 'public'")
      .finally(() => client.end());
    expect(tables.rows).toEqual([]);
  });

  test("further tables share the connection and have their own version", async () => {
    const store = await open(await newLocation());
    const create = ({ schema }) =>
      schema
        .createTable("users")
        .addColumn("name", "text", (column) => column.unique())
        .execute();
    const alter = ({ schema }) => schema.alterTable("users").addColumn("admin", "boolean").execute();
    await store.extend({ name: "accounts", migrations: [create] });
    const database = await store.extend({ name: "accounts", migrations: [create, alter] });
    const insert = () => database.insertInto("users").values({ name: "a", admin: true }).returning("name").execute();
    expect(await insert()).toEqual([{ name: "a" }]);
    await expect(insert()).rejects.toThrow(/unique/i);
    await store.append("r1", [runStart()]);
    await expect(store.extend({ name: "accounts", migrations: [create] })).rejects.toMatchObject({
      code: "store-too-new",
    });
  });

  test("a newer format is refused", async () => {
    const location = await newLocation();
    await sql`update alidade_formats set version = 99`.execute(await connectionOf(await open(location)));
    await expect(openStore(location)).rejects.toThrow(/newer Alidade: its journal format is version 99/);
  });
});

test("what is not a store is refused and left as it was", async () => {
  const folder = project({ "notes.txt": "These are my notes, not a database.\n".repeat(9) });
  new Libsql(join(folder, "other.db")).exec("create table things (name text)");
  const before = readFileSync(join(folder, "other.db"));
  for (const location of [join(folder, "notes.txt"), join(folder, "other.db"), folder, "mysql://127.0.0.1/x"]) {
    await expect(openStore(location)).rejects.toMatchObject({ code: "not-a-store", invalidInput: true });
  }
  expect(readFileSync(join(folder, "other.db"))).toEqual(before);
  expect(readdirSync(folder)).toEqual(["notes.txt", "other.db"]);
});

test("an unreachable Postgres is named without its password", async () => {
  const port = await freePort();
  const error = await openStore(`postgres://me:hunter2@127.0.0.1:${port}/x?password=hunter2`).catch((thrown) => thrown);
  expect(error.message).toContain(`postgres://127.0.0.1:${port}/x: connect ECONNREFUSED`);
  expect(error.message).not.toContain("hunter2");
});

test("a full disk is a fatal error, and the store works again once there is room", async () => {
  const store = await open(newFile());
  await store.append("r1", [runStart(), trialEnd(trial(0))]);
  const database = await connectionOf(store);
  const large = [trialEnd(trial(1, "passed", { answer: "x".repeat(1_000_000) }))];
  await sql`pragma max_page_count = 50`.execute(database);
  await expect(store.append("r1", large)).rejects.toMatchObject({ code: "disk-full", fatal: true });
  expect((await store.run("r1")).counts.trials).toBe(1);
  await sql`pragma max_page_count = 50000`.execute(database);
  await store.append("r1", large);
  expect((await store.run("r1")).counts.trials).toBe(2);
});

test("a write that the system refuses is the same fatal error, and what was committed stays", async () => {
  const path = newFile();
  const limited = ["-c", 'ulimit -f 1000 && exec "$@"', "sh", process.execPath, "--import", "tsx", WRITER, path, "0"];
  await expect(promisify(execFile)("sh", limited)).rejects.toMatchObject({
    stderr: expect.stringContaining("disk-full"),
  });
  expect((await (await open(path)).run("shared")).counts.passed).toBeGreaterThan(0);
});

test("a closed store is whole in its one file, and deleting a run shrinks it", async () => {
  const path = newFile();
  const store = await openStore(path);
  await store.append("r1", [runStart(), trialEnd(trial(1, "passed", { answer: "x".repeat(1_000_000) }))]);
  await store.close();
  expect(statSync(path).size).toBeGreaterThan(1_000_000);
  const again = await openStore(path);
  await again.deleteRun("r1");
  await again.close();
  expect(statSync(path).size).toBeLessThan(100_000);
});
