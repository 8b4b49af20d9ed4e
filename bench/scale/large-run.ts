import { REPORT_FORMATS } from "@alidade/core/reports";

import { jsonLines, numbered, specText } from "../../test/support/spec.js";
import type { Arena } from "../suite/arena.js";
import { passedExactly } from "../suite/contestants.js";
import { alidadeJob, type Job, nodeJob } from "../suite/measure.js";
import { agentDocuments, type Case, passingJob, type Scenario, scriptedLlm, taskExpecting } from "./scenario.js";

const ATTEMPTS = 10;
const RUN = "`run`";
const RECORD = "`run --resume --record`";

/** A run whose trials make one tool call and a quarter fail, and then all that reads it. `library` is library.ts, compiled. */
export function largeRunScenario(arena: Arena, library: string): Scenario {
  const llm = scriptedLlm({ call: "lookup", arguments: { key: "first" } }, { text: "Done" });
  const reading = (name: string, job: Job): Case => ({ name, job, needs: [RUN] });
  return {
    size: 10_000,
    unit: "trials",
    at(trials) {
      const passes = 0.75 * trials;
      const tasks = numbered(trials / ATTEMPTS, (index) =>
        taskExpecting({ question: `Question ${index}`, answer: index % 4 ? "Done" : "Other" }),
      );
      const run = (...flags: string[]): Job =>
        passingJob(passes, "run", "bench.yaml", "--repeat", String(ATTEMPTS), ...flags);
      return {
        files: { "bench.yaml": specText(agentDocuments(llm, arena.suite(0).server)), "tasks.jsonl": jsonLines(tasks) },
        cases: [
          { name: RUN, job: run() },
          reading("`run --resume`, with nothing left", run("--resume", "last")),
          reading(RECORD, run("--resume", "last", "--record", "recording.jsonl")),
          reading("`show`", alidadeJob("show", "last")),
          reading("`show` of one task", alidadeJob("show", "last", "tasks.jsonl#7")),
          reading("`compare`", alidadeJob("compare", "last", "last")),
          ...REPORT_FORMATS.map((format) =>
            reading(`\`report\`, ${format}`, alidadeJob("report", "last", "--format", format)),
          ),
          reading("Library: last page, filter and search", nodeJob(library, "query")),
          reading("`rescore`", passingJob(passes, "rescore", "last")),
          { name: "`run --replay`", job: run("--replay", "recording.jsonl"), needs: [RUN, RECORD] },
          {
            name: "Library: `stream`",
            job: { ...nodeJob(library, "stream", String(ATTEMPTS)), verify: passedExactly(passes) },
          },
          reading("Library: `deleteRun`", nodeJob(library, "delete")),
        ],
      };
    },
  };
}
