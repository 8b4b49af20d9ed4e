import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { alidade, project } from "#test/command.js";
import { describeShared, sharedPath } from "#test/shared.js";
import { afterAll, beforeAll, expect, test, vi } from "vitest";

import { startBlender } from "../stand-ins/blender.js";
import { blenderProject, FOLDER, python, save, solve, specWith, taskFor } from "./support.js";

let blender;
beforeAll(async () => void (blender = await startBlender()), 1_200_000);
afterAll(() => blender?.close());

const USERS_FILES = {
  [`${FOLDER}/tid_19.blend`]: "mine",
  [`${FOLDER}/tid_19.blend1`]: "my backup",
  [`${FOLDER}/other.blend`]: "other",
};
const verdicts = ({ trials }) => trials.map(({ checks }) => checks.map(({ status }) => status).join());
const solving = ({ folder }) => solve(19, join(folder, "tid_19.blend"));

function expectUsersFiles(cwd) {
  for (const [name, content] of Object.entries(USERS_FILES))
    expect(readFileSync(join(cwd, name), "utf8")).toBe(content);
  expect(readdirSync(join(cwd, FOLDER)).filter((name) => name !== "attempts")).toEqual([
    "other.blend",
    "tid_19.blend",
    "tid_19.blend1",
  ]);
}

function executable(script) {
  const file = join(project(), "blender");
  writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return file;
}

describeShared("MCP-Universe's 3D design tasks", () => {
  test("pass unchanged when the agent does as asked", async () => {
    const { run } = blenderProject(blender.env, {
      spec: { tasks: [sharedPath("corpus/mcpuniverse/3d_design/*.json")] },
      calls({ question }) {
        const [, name, id, folder] = /'(tid_(\d+)\.blend)' in the '(.*)'/.exec(question);
        return solve(id, join(folder, name));
      },
    });
    expect(verdicts(await run())).toEqual(Array(19).fill("passed,passed"));
  }, 600_000);
});

test("each attempt is graded on its own file, the user's files come back, and the run replays with no Blender", async () => {
  let attempt = 0;
  const setting = {
    tasks: [taskFor(19)],
    files: USERS_FILES,
    calls({ folder, turn }) {
      if (turn === 0) attempt++;
      const file = join(folder, "tid_19.blend");
      return [
        [...solve(19, file), save(file)],
        [],
        [save(file)],
        [python(`open(${JSON.stringify(file)}, "w").write("A camera.")`)],
      ][attempt - 1];
    },
  };
  const { run, cwd, folder, runtime } = blenderProject(blender.env, setting);
  const result = await run({ repeat: 4, record: join(cwd, "run.jsonl") });
  expect(verdicts(result)).toEqual(["passed,passed", "failed,failed", "passed,failed", "passed,failed"]);
  expect(result.trials.map(({ checks }) => checks[1].reason).slice(1)).toEqual([
    "The agent did not save tid_19.blend.",
    expect.stringContaining("objects.FocusPoint is missing"),
    expect.stringContaining("Blender cannot open tid_19.blend"),
  ]);
  expectUsersFiles(cwd);
  expect(readdirSync(join(folder, "attempts")).filter((name) => name.endsWith(".blend"))).toHaveLength(3);

  const elsewhere = blenderProject({}, setting);
  expect(verdicts(await elsewhere.run({ repeat: 4, replay: join(cwd, "run.jsonl") }))).toEqual(verdicts(result));
  expect(verdicts(await runtime.rescore(result.runId))).toEqual(verdicts(result));
  // The file of that name is the user's again.
  expect(verdicts(await runtime.rescore(result.runId, { live: true }))).toEqual(Array(4).fill("errored,errored"));
});

test.each(["--resume", "a new run"])("after a crash, %s brings the user's files back", async (how) => {
  const cwd = project({
    ...USERS_FILES,
    "tasks.json": [taskFor(19)],
    "bench.yaml": specWith({ llm: { type: "scripted", config: { file: "script.json" } } }),
  });
  const pause = python(
    `import os, time\nif not os.path.exists("${cwd}/paused"): open("${cwd}/paused", "w"); time.sleep(100)`,
  );
  writeFileSync(
    join(cwd, "script.json"),
    JSON.stringify([{ match: "Save", turns: [...solving({ folder: join(cwd, FOLDER) }), pause, { text: "Done." }] }]),
  );
  const start = (...more) =>
    alidade(["run", "bench.yaml", "--json", ...more], {
      cwd,
      env: { ...blender.env, MCPUniverse_DIR: cwd, TMPDIR: cwd },
    });
  const first = start();
  await vi.waitFor(() => expect(existsSync(join(cwd, "paused"))).toBe(true), { timeout: 90_000, interval: 200 });
  if (how === "a new run")
    expect((await start("--store", "second.db")).json().trials[0].error.message).toContain("Another run");
  first.child.kill("SIGKILL");
  await first;
  expect(readFileSync(join(cwd, FOLDER, "tid_19.blend.set-aside/tid_19.blend"), "utf8")).toBe("mine");

  const second = await (how === "--resume" ? start("--resume", "last") : start());
  expect(verdicts(second.json()), second.stderr).toEqual(["passed,passed"]);
  expectUsersFiles(cwd);
});

test.each([
  ["while setting aside", { "tid_19.blend.set-aside/tid_19.blend": "mine", "tid_19.blend1": "my backup" }],
  ["while putting back", { "tid_19.blend": "mine", "tid_19.blend.set-aside/tid_19.blend1": "my backup" }],
])("a crash %s loses nothing", async (_, left) => {
  const files = Object.fromEntries(
    Object.entries({ ...left, "other.blend": "other" }).map(([name, text]) => [`${FOLDER}/${name}`, text]),
  );
  const { run, cwd } = blenderProject(blender.env, {
    tasks: [{ ...taskFor(19), cleanups: [] }],
    files,
    calls: () => [],
  });
  expect(verdicts(await run())).toEqual(["failed,failed"]);
  expectUsersFiles(cwd);
});

test("a Blender that fails while it reads makes the check errored", async () => {
  const BLENDER_APP_PATH = executable(
    `case "$*" in *read_scene*) echo out of memory >&2; exit 11;; esac\nexec ${blender.env.BLENDER_APP_PATH} "$@"`,
  );
  const { run, cwd } = blenderProject(
    { BLENDER_APP_PATH },
    { tasks: [taskFor(19)], files: USERS_FILES, calls: solving },
  );
  expect((await run()).trials).toMatchObject([
    { status: "errored", checks: [{ status: "passed" }, { reason: expect.stringContaining("out of memory") }] },
  ]);
  expectUsersFiles(cwd);
});

test.each([
  ["is missing", () => undefined, /not on PATH.*download\.blender\.org/],
  ["is misnamed", () => "/nowhere/blender", /`BLENDER_APP_PATH` names/],
  ["cannot start", () => executable("echo libXi.so.6 is missing >&2; exit 127"), /does not start[^]*libXi/],
  ["is too new", () => executable("echo Blender 5.0.1"), /4\.2 to 4\.5, and this is 5\.0/],
])("a Blender that %s is named before the model is called", async (_, path, message) => {
  const { run, seen } = blenderProject(
    { BLENDER_APP_PATH: path() },
    { tasks: [{ ...taskFor(19), cleanups: [] }], calls: () => [] },
  );
  expect(await run().then(JSON.stringify, (error) => error.message)).toMatch(message);
  expect(seen.requests).toBe(0);
});

test("an unknown task, or a path that leaves the folder, is a mistake in the task", async () => {
  const evaluators = [
    { func: "raw", op: "blender.check_file_content", op_args: { path: "../tid_1.blend", task_id: 18 } },
  ];
  const { runtime } = blenderProject({}, { tasks: [{ question: "Save.", evaluators }] });
  expect((await runtime.check("bench.yaml")).diagnostics.map(({ message }) => message)).toEqual([
    expect.stringContaining("with no folder"),
    expect.stringContaining("The tasks are 1, 2"),
  ]);
});
