import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { alidade, project, repositoryPath } from "#test/command.js";
import { task } from "#test/spec.js";
import { expect, test, vi } from "vitest";

import { relay, setUp, statuses, tool } from "../../../core/test/runner/harness.js";

const sh = (script, ...args) => ["sh", "-c", script, "sh", ...args];
const check = (command, more, rest) => ({ func: "raw", op: "command", op_args: { command, ...more }, ...rest });
const prepare = (command, more) => ({ prepare_func: "command", prepare_args: { command, ...more } });
const cleanup = (command, more) => ({ cleanup_func: "command", cleanup_args: { command }, ...more });
const checked = (...evaluators) => ({ question: "Go.", evaluators });
const start = (tasks, { env, ...more } = {}) =>
  setUp({ script: () => "42", tasks, env: { PATH: process.env.PATH, ...env }, ...more });
const read = (cwd, name) => readFileSync(join(cwd, name), "utf8");
const PASS = `echo '{"passed": true}'`;

/** A child that outlives its parent's TERM, and says when it has begun. */
const STUBBORN = `sh -c 'trap "" TERM; echo $$ > pid.new; mv pid.new pid; exec sleep 100' & wait`;
const expectEnded = (cwd) =>
  vi.waitFor(() => {
    const stat = `/proc/${read(cwd, "pid").trim()}/stat`;
    expect(existsSync(stat) ? readFileSync(stat, "utf8") : ") Z").toContain(") Z");
  }, 20_000);

test("a printed verdict passes or fails, and anything else is errored", async () => {
  const cases = [
    [check(sh(PASS)), "passed", ""],
    [check(sh(`echo noise >&2; echo '{"passed": false, "reason": "No row."}'`)), "failed", "No row."],
    [check(["node", "-e", "throw new Error('boom')"]), "errored", "Error: boom"],
    [check(sh(`${PASS}; exit 3`)), "errored", "exited with code 3"],
    [check(sh("kill -KILL $$")), "errored", "killed by SIGKILL"],
    [check(["true"]), "errored", "printed nothing"],
    [check(sh(`echo '{"passed": "false"}'`)), "errored", "printed"],
    [check(["yes"]), "errored", "more than 16 MB"],
    [check(["./absent"]), "errored", "was not found"],
    [check(["grep", "-qx", 42], { fail_codes: [1] }), "passed", ""],
    [check(sh("echo 2 rows differ; exit 1"), { fail_codes: [1] }), "failed", "2 rows differ"],
    [check(["grep", "-q", "42", "absent.txt"], { fail_codes: [1] }), "errored", "absent.txt"],
  ];
  const { trials } = await start(cases.map(([one]) => checked(one))).run();
  expect(trials.map(({ status, checks }) => [status, checks[0].reason])).toEqual(
    cases.map(([, status, reason]) => [status, expect.stringContaining(reason)]),
  );
});

test("the answer stays text, however long, and other values arrive as JSON", async () => {
  const answer = `$(touch ran); '"; {{trial.dir}} --é\0`.repeat(20_000);
  const { run, cwd } = start(
    [
      checked(
        check(sh(`cat > text; ${PASS}`)),
        check(sh(PASS)),
        check(sh(`{ cat; echo "$ALIDADE_EXPECTED"; } > json; ${PASS}`), {}, { func: "list -> len", value: ["a"] }),
      ),
    ],
    { script: () => answer },
  );
  expect(statuses(await run())).toEqual(["passed"]);
  expect([read(cwd, "text") === answer, read(cwd, "json"), existsSync(join(cwd, "ran"))]).toEqual([
    true,
    '1["a"]\n',
    false,
  ]);
});

test("a command gets only the variables that it lists or that were handed back, and no secret is recorded", async () => {
  const { run, cwd, events } = start(
    [
      {
        ...checked(check(sh(`env > seen; echo "$DB_TOKEN" >&2; exit 1`), { env: ["LISTED"] })),
        prepares: [
          prepare(sh(`printf 'ROW=a # b=c\\r\\n\\nDB_TOKEN=made-up-for-this-trial\\n' > "$ALIDADE_VARIABLES"`)),
        ],
        cleanups: [cleanup(sh(`echo "$1" > removed`, "{{ROW}} {{.Id}} {{name}}"))],
      },
    ],
    { env: { LISTED: "yes", UNLISTED: "no" } },
  );
  await run();
  expect(read(cwd, "seen").split("\n")).toEqual(
    expect.arrayContaining(["LISTED=yes", "ROW=a # b=c", `ALIDADE_TASK_DIR=${cwd}`]),
  );
  expect(read(cwd, "seen")).not.toContain("UNLISTED");
  expect(read(cwd, "removed")).toBe("a # b=c {{.Id}} {{name}}\n");
  expect(JSON.stringify(events)).not.toContain("made-up-for-this-trial");
});

test("each trial has a folder of its own, and a lock keeps trials apart", async () => {
  const own = {
    ...checked(
      check(sh(`test "$(cat count)" = 1 && test "$1" = "$ALIDADE_TRIAL_DIR"`, "{{trial.dir}}"), {
        cwd: "{{trial.dir}}",
        fail_codes: [1],
      }),
    ),
    prepares: [prepare(sh(`mkdir held && echo 1 >> "$ALIDADE_TRIAL_DIR/count"`), { lock: "held" })],
    cleanups: [cleanup(["rmdir", "held"])],
  };
  expect(statuses(await start([own]).run({ repeat: 3 }))).toEqual(["passed", "passed", "passed"]);
});

test.each([
  [sh("echo no database >&2; exit 1"), "no database"],
  [sh(`echo oops > "$ALIDADE_VARIABLES"`), "Line 1 of `$ALIDADE_VARIABLES`"],
  [["echo", "{{UNLISTED}}"], "`UNLISTED` is neither listed"],
])("a prepare that fails spends nothing, and the cleanup still runs: %j", async (command, message) => {
  const { run, requests, cwd } = start([
    task("Go.", "42", { prepares: [prepare(command)], cleanups: [cleanup(["touch", "clean"])] }),
  ]);
  expect((await run()).trials).toMatchObject([
    { status: "errored", error: { message: expect.stringContaining(message) } },
  ]);
  expect([requests.length, existsSync(join(cwd, "clean"))]).toEqual([0, true]);
});

test("a cleanup takes the agent's arguments as text", async () => {
  const name = "{{trial.dir}}; touch ran";
  const removal = cleanup(
    sh(`echo "$1" > "$2"`, "$text", "removed").map((word, index) =>
      index === 2 ? word.replaceAll("$", "$$$$") : word,
    ),
    { server: "kit", tool: "create" },
  );
  const { run, cwd } = start([task("Go.", "made", { cleanups: [removal] })], {
    script: (request, state) => relay("create")(request, { ...state, question: name }),
    tools: [tool("create", () => "made", false)],
  });
  expect(statuses(await run())).toEqual(["passed"]);
  expect(read(cwd, "removed")).toBe(`${name}\n`);
});

test("the time limit ends the whole process group", async () => {
  const { run, cwd } = start([checked(check(sh(STUBBORN), { timeout: 2 }))]);
  expect((await run()).trials).toMatchObject([
    { status: "errored", checks: [{ reason: expect.stringContaining("did not end in 2 s") }] },
  ]);
  await expectEnded(cwd);
});

test("cancelling the run ends it too, and cleans up", async () => {
  const { run, cwd } = start([
    task("Go.", "42", { prepares: [prepare(sh(STUBBORN))], cleanups: [cleanup(["touch", "clean"])] }),
  ]);
  const controller = new AbortController();
  const running = run({ signal: controller.signal });
  await vi.waitFor(() => read(cwd, "pid"), 20_000);
  controller.abort();
  await running;
  await expectEnded(cwd);
  expect(existsSync(join(cwd, "clean"))).toBe(true);
});

test.each([
  [checked(check("node verify.mjs")), "list"],
  [checked(check(["node verify.mjs"])), "Each argument is an item of its own"],
  [checked(check(["true"], { env: ["DATABASE_URL"] })), "needs `DATABASE_URL`"],
  [task("Go.", "42", { prepares: [prepare(["seed.sh"])] }), "`./seed.sh`"],
  [task("Go.", "42", { cleanups: [cleanup(["true"], { tool: "create" })] }), "needs the `server`"],
])("a mistake is found before the model is called: %j", async (mistaken, message) => {
  const { run, requests } = start([mistaken]);
  await expect(run()).rejects.toThrow(message);
  expect(requests).toEqual([]);
});

test("the example passes, leaves nothing behind, and replays with no program at hand", async () => {
  const [cwd, TMPDIR] = [project(), project()];
  const args = ["run", repositoryPath("examples/commands/benchmark.yaml"), "--json", "--repeat", "2"];
  const live = await alidade([...args, "--record", "run.jsonl"], { cwd, env: { TMPDIR } });
  expect(statuses(live.json()), live.stderr).toEqual(["passed", "passed"]);
  expect(readdirSync(TMPDIR).filter((name) => /^(ledger|alidade-prepare)-/.test(name))).toEqual([]);
  const replay = await alidade([...args, "--replay", "run.jsonl"], { cwd, env: { PATH: "" } });
  expect(statuses(replay.json()), replay.stdout).toEqual(["passed", "passed"]);
});
