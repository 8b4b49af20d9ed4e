import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { describe, expect, it, onTestFinished } from "vitest";

import { alidade, project } from "#test/command.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { task } from "#test/spec.js";
import { eventually } from "#test/waiting.js";

import { halfRightProject, numberedTasks, onTerminal, says, spec } from "./support.js";

describe("run", () => {
  it("prints results to stdout and plain progress to stderr", async () => {
    const { status, stdout, stderr } = await alidade(["run", "spec.yaml"], { cwd: halfRightProject() });
    expect(status).toBe(0);
    expect(stdout).toMatch(/failed +tasks\/peru\.json.*\n +raw: .*Lima/);
    expect(stdout).toMatch(/Score +50% +1 of all 2 trials; 95% interval/);
    expect(stdout).toMatch(/^america +0\/1.*\neurope +1\/1/m);
    expect(stdout).toMatch(/Note +.*scripted/);
    expect(stderr).toMatch(/\[\d\/2\] passed +tasks\/france\.json/);
    expect(stdout + stderr).not.toContain("\u001b");
  });

  it("labels both denominators, and exits 3 (known failure 33)", async () => {
    const cwd = project({
      "spec.yaml": spec([{ match: "broken", turns: [{ error: "bad-request" }] }, says("yes")]),
      ...numberedTasks(10, (number) => task(number > 8 ? "broken" : "fine", number > 6 ? "no" : "yes")),
    });
    const { status, stdout } = await alidade(["run", "spec.yaml", "--min-pass", "0.9"], { cwd });
    expect(status).toBe(3);
    expect(stdout).toContain("6 passed, 2 failed, 2 errored");
    expect(stdout).toMatch(/60% +6 of all 10 trials/);
    expect(stdout).toMatch(/75% +6 of the 8 that did not error/);
    expect(stdout).toMatch(/Retry the 2 errored trials: alidade run --resume \S+/);
  });

  it("keeps tasks solved apart from checks passed (known failure 35)", async () => {
    const evaluators = ["yes", "no"].map((value) => ({ func: "raw", op: "=", value }));
    const cwd = project({ "spec.yaml": spec([says("yes")]), "tasks/a.json": { question: "?", evaluators } });
    const { stdout } = await alidade(["run", "spec.yaml"], { cwd });
    expect(stdout).toMatch(/Score +0%.*\nChecks +50%/);
  });

  it.each([
    ["0.5", 0],
    ["0.51", 1],
  ])("with --min-pass %s and a score of one half exits %i", async (minimum, expected) => {
    const { status, json } = await alidade(["run", "spec.yaml", "--min-pass", minimum, "--json"], {
      cwd: halfRightProject(),
    });
    expect(status).toBe(expected);
    expect(json().summary).toEqual({ trials: 2, passed: 1, failed: 1, errored: 0 });
  });

  it("reports the mistakes of every spec before it runs any", async () => {
    const cwd = halfRightProject({
      "a.yaml": spec([says("x")], { agent: { llm: "modle" } }),
      "b.yaml": spec([says("x")], { benchmark: { agent: "nobody" } }),
    });
    const { status, json } = await alidade(["run", "spec.yaml", "a.yaml", "b.yaml", "--json"], { cwd });
    expect(status).toBe(2);
    expect(json().diagnostics.map(({ file }) => file)).toEqual(["a.yaml", "b.yaml"]);
    expect(existsSync(join(cwd, ".alidade"))).toBe(false);
  });

  it("scores several specs by benchmark", async () => {
    const cwd = halfRightProject({ "other.yaml": spec([says("Rome")]) });
    const { stdout } = await alidade(["run", "spec.yaml", "other.yaml"], { cwd });
    expect(stdout).toMatch(/^Benchmark.*\nspec +1\/2.*\nother +0\/2/m);
  });

  it("ranks several models", async () => {
    const fake = await fakeOpenAi(({ body }) => (body.model === "good" ? "Paris" : "Rome"));
    onTestFinished(() => fake.close());
    const args = ["run", "spec.yaml", "--model", "openai/bad", "--model", "openai/good"];
    const { stdout } = await alidade(args, { cwd: halfRightProject(), env: fake.env });
    expect(stdout).toMatch(/^Leaderboard.*\n1\. \S*good +1\/2.*\n2\. \S*bad +0\/2/m);
    expect(stdout).toContain("cost unknown");
  });

  it("resumes without a spec, from another folder, with the first run's choices", async () => {
    const cwd = halfRightProject();
    await alidade(["run", "spec.yaml", "--task", "france*", "--store", "runs.db"], { cwd });
    const args = ["run", "--resume", "last", "--repeat", "2", "--store", "../runs.db", "--json"];
    const { json, stderr } = await alidade(args, { cwd: join(cwd, "tasks") });
    expect(json().trials.map(({ task, attempt }) => [task, attempt])).toEqual([
      ["tasks/france.json", 1],
      ["tasks/france.json", 2],
    ]);
    expect(stderr.match(/\[\d\/\d\]/g)).toEqual(["[2/2]"]);
  });

  it("shows steps with --verbose, and spells out control characters", async () => {
    const noisy = "\u001b]0;title\u0007\u009b2J";
    const cwd = project({
      "spec.yaml": spec([{ turns: [{ call: "echo_tool", arguments: { text: noisy } }, { text: noisy }] }], {
        agent: { servers: [{ name: "echo" }] },
      }),
      "tasks/a.json": task("?", "quiet"),
    });
    const run = await alidade(["run", "spec.yaml", "--verbose"], { cwd });
    const transcript = await alidade(["show", "last", "a", "--full"], { cwd });
    const document = await alidade(["show", "last", "--json"], { cwd });
    expect(run.stderr).toContain("→ echo.echo_tool");
    expect(transcript.stdout).toContain("\\u001b]0;title\\u0007");
    expect(document.json().trials[0].answer).toBe(noisy);
    for (const { stdout, stderr } of [run, transcript, document]) {
      expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
    }
  });
});

/** Its one trial waits on the model for ten minutes; its cleanup writes a file and then does `afterwards`. */
function slowProject(afterwards = "") {
  return project({
    "plugin.mjs": `import { writeFileSync } from "node:fs";
      export default { name: "marks", contract: 1,
        prepares: [{ name: "mark", async run(_, { undoWith }) { await undoWith("unmark", {}); writeFileSync("prepared", ""); } }],
        cleanups: [{ name: "unmark", async run() { writeFileSync("cleaned", ""); ${afterwards} } }] };`,
    "spec.yaml": spec([{ turns: [{ text: "yes", delay: 600 }] }], {
      more: [{ kind: "plugins", spec: { use: ["./plugin.mjs"] } }],
    }),
    "tasks/a.json": task("?", "yes", { prepares: [{ prepare_func: "mark" }] }),
  });
}

describe("stopping a run", () => {
  it.each(["SIGINT", "SIGTERM"])("%s runs the cleanups, says how to resume and exits 130", async (signal) => {
    const cwd = slowProject();
    const running = alidade(["run", "spec.yaml", "--json"], { cwd });
    await eventually(() => readFileSync(join(cwd, "prepared")));
    running.child.kill(signal);
    const { status, json, stderr } = await running;
    expect(status).toBe(130);
    expect(json().status).toBe("interrupted");
    expect(stderr).toContain(`alidade run --resume ${json().runId}`);
    expect(existsSync(join(cwd, "cleaned"))).toBe(true);
  });

  it("a second signal does not wait for a cleanup", async () => {
    const cwd = slowProject(`await new Promise((end) => setTimeout(end, 600_000));`);
    const running = alidade(["run", "spec.yaml"], { cwd });
    await eventually(() => readFileSync(join(cwd, "prepared")));
    running.child.kill("SIGINT");
    await eventually(() => readFileSync(join(cwd, "cleaned")));
    await sleep(300);
    running.child.kill("SIGINT");
    expect(await running).toMatchObject({ status: 130, stdout: "" });
  });
});

describe("run on a terminal", () => {
  it("draws live progress, and stops at Ctrl-C", async () => {
    const terminal = onTerminal(["run", "spec.yaml"], { cwd: slowProject() });
    await terminal.shows(/0 passed · 0 failed · 1 running · 0 tokens/);
    terminal.type("\u0003");
    expect(await terminal.status).toBe(130);
    expect(terminal.text()).toContain("Resume it: alidade run --resume");
  });

  const reviewedProject = () =>
    project({
      "spec.yaml": spec(
        [{ turns: [{ call: "calculate", arguments: { expression: "6*7" } }, { template: "{{ result }}" }] }],
        {
          agent: { servers: [{ name: "calculator", permissions: [{ tool: "calculate", action: "human_review" }] }] },
        },
      ),
      "tasks/a.json": task("?", "42"),
    });

  it.each([
    ["y\n", "1 passed"],
    ["\n", "1 failed"],
    ["\u0004", "1 failed"],
  ])("asks for a review; after %j the run ends with %s", async (keys, outcome) => {
    const terminal = onTerminal(["run", "spec.yaml"], { cwd: reviewedProject() });
    await terminal.shows(/calculator\.calculate[^]*6\*7[^]*Allow it\? \[y\/N\]/);
    terminal.type(keys);
    expect(await terminal.status).toBe(0);
    expect(terminal.text()).toMatch(new RegExp(`Trials .*${outcome}`));
  });

  it("takes no approval from a pipe", async () => {
    const { json } = await alidade(["run", "spec.yaml", "--json"], { cwd: reviewedProject(), input: "y\n" });
    expect(json().summary.failed).toBe(1);
  });
});
