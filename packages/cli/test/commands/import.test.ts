import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { alidade, project, repositoryPath } from "#test/command.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { during } from "#test/loopback.js";
import { describeShared, sharedPath } from "#test/shared.js";
import { specText } from "#test/spec.js";
import { expect, it } from "vitest";

import { browseCompCsv, startDataSets } from "../../../universe/test/stand-ins/data-sets.js";
import { startJinaScrape } from "../../../universe/test/stand-ins/jina-scrape-llm-summary.js";
import { startSerperSearch } from "../../../universe/test/stand-ins/serper-search.js";

/** Searches twice at once, reads the first hit and answers with what it says. It also judges, by containment. */
function researcher({ question, turn, results }) {
  const [, reference, answer] = /<reference>\n(.*)\n<\/reference>[^]*<answer>([^]*)/.exec(question) ?? [];
  if (reference)
    return JSON.stringify({ reasoning: "Compared.", verdict: answer.includes(reference) ? "pass" : "fail" });
  if (turn === 0)
    return { calls: ["heron", "table"].map((q) => ({ name: "serper-search__google_search", arguments: { q } })) };
  if (turn > 1) return JSON.stringify({ answer: JSON.parse(results.at(-1)).extracted_info });
  const read = { url: JSON.parse(results[0]).organic[0].link, info_to_extract: "How high is it?" };
  return { calls: [{ name: "jina-scrape-llm-summary__scrape_and_extract_info", arguments: read }] };
}

it.each([
  ["browsecomp", ["passed", "failed"]],
  ["gaia", ["passed"]],
  ["hle", ["passed", "failed"]],
])("imports %s and runs its Wide & Deep example", async (name, statuses) => {
  const standIns = await Promise.all(
    [startDataSets(), startSerperSearch(), startJinaScrape(), fakeOpenAi(researcher)].map(during),
  );
  const place = { cwd: project(), env: Object.assign({}, ...standIns.map(({ env }) => env)) };
  expect(await alidade(["import", name], place)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Imported ${statuses.length} task`),
  });
  const run = await alidade(["run", repositoryPath(`examples/deep-research/${name}.yaml`), "--json"], place);
  expect(run.json().trials.map(({ status }) => status)).toEqual(statuses);
  expect(standIns[1].requests).toHaveLength(2 * statuses.length);
  if (name === "hle")
    expect(standIns[3].requests.some(({ question }) => question.includes("\\frac{{HOME}}{2} and {% x %}"))).toBe(true);
});

it("makes tasks that grade a user's own questions exactly", async () => {
  const turns = [{ template: '{"answer": " PARIS "}' }];
  const spec = [
    { kind: "llm", spec: { name: "model", type: "scripted", config: { rules: [{ turns }] } } },
    { kind: "agent", spec: { name: "agent", type: "basic", config: { llm: "model" } } },
    { kind: "benchmark", spec: { agent: "agent", tasks: ["tasks/quiz.jsonl"] } },
  ];
  const cwd = project({
    "quiz.csv": "question,answer\nFrance?,Paris\nItaly?,Rome\n",
    "bench.yaml": specText(spec),
  });
  const result = (await alidade(["import", "quiz.csv", "--exact", "--json"], { cwd })).json();
  expect(result).toEqual({ tasks: 2, pattern: "tasks/quiz.jsonl", leftOut: [], notes: [] });
  const { trials } = (await alidade(["run", "bench.yaml", "--json"], { cwd })).json();
  expect(trials.map(({ status }) => status)).toEqual(["passed", "failed"]);
  expect(await alidade(["import", "quiz.csv"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("already exists"),
  });
});

it.each([
  [["gaya"], "`gaya` is neither a data set nor a file. Did you mean `gaia`?"],
  [["absent.csv"], "There is no file absent.csv."],
  [["hle", "--all"], "--all applies only to gaia."],
])("refuses %j", async (args, message) => {
  expect(await alidade(["import", ...args], { cwd: project() })).toMatchObject({
    status: 2,
    stderr: `error: ${message}\n`,
  });
});

describeShared("MCP-Universe's own BrowseComp spec", () => {
  it("finds the tasks that were imported", async () => {
    const cwd = project();
    const rows = Array.from({ length: 1266 }, (_, index) => ({ problem: `Question ${index}?`, answer: `${index}` }));
    writeFileSync(join(cwd, "copy.csv"), browseCompCsv(rows));
    await alidade(["import", "browsecomp", "copy.csv"], { cwd });
    const spec = sharedPath("corpus/deepresearch/configs/browsecomp/agent_wide_research_bc_gpt5.yaml");
    const { diagnostics } = (await alidade(["check", spec, "--json"], { cwd })).json();
    expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  });
});
