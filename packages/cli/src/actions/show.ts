import { collect, invalidInput, type JournalEvent, type RunResult, type Store, type TrialResult } from "@alidade/core";
import { closest } from "@alidade/dsl";

import type { ShowFlags } from "../commands/show.js";
import { withRuntime } from "../runtime.js";
import { print, printJson, screenOf } from "../terminal/output.js";
import { describeResults, printResultJson } from "../terminal/results.js";
import { describeTranscript } from "../terminal/transcript.js";
import { namingOf } from "../terminal/trials.js";

const MOST_SUGGESTIONS = 10;

export async function show(run: string, task: string | undefined, flags: ShowFlags): Promise<void> {
  if (task === undefined && (flags.agent ?? flags.attempt) !== undefined) {
    throw invalidInput("usage", "--agent and --attempt choose among the trials of one task, so name the task.");
  }
  await withRuntime({ store: flags.store }, async (runtime) => {
    const [store, result] = await Promise.all([runtime.store(), runtime.result(run)]);
    if (task !== undefined) await showTrials(store, result, chooseTrials(result, task, flags), flags);
    else if (flags.json) await printResultJson(result);
    else print(await describeResults(store, result, screenOf(process.stdout), flags));
  });
}

async function showTrials(store: Store, result: RunResult, trials: TrialResult[], flags: ShowFlags): Promise<void> {
  const transcripts: (TrialResult & { events: JournalEvent[] })[] = [];
  for (const trial of trials) {
    const events = await collect(store.events(result.runId, { trial: trial.id }));
    transcripts.push({ ...trial, events });
  }
  if (flags.json) return printJson({ ...result, trials: transcripts });
  const naming = namingOf((await store.run(result.runId)).header);
  const options = { naming, full: flags.full === true, screen: screenOf(process.stdout) };
  print(transcripts.map((trial) => describeTranscript(trial, trial.events, options)).join("\n\n\n"));
}

function chooseTrials({ runId, trials }: RunResult, part: string, { agent, attempt }: ShowFlags): TrialResult[] {
  const task = findTask([...new Set(trials.map((trial) => trial.task))], part, runId);
  const ofTask = trials.filter((trial) => trial.task === task);
  const chosen = ofTask.filter(
    (trial) => trial.agent === (agent ?? trial.agent) && trial.attempt === (attempt ?? trial.attempt),
  );
  if (chosen.length > 0) return chosen;
  const agents = [...new Set(ofTask.map((trial) => trial.agent))].join(", ");
  const attempts = Math.max(...ofTask.map((trial) => trial.attempt));
  throw invalidInput("unknown-trial", `${task} has no such trial. Agents: ${agents}. Last attempt: ${attempts}.`);
}

function findTask(tasks: string[], part: string, runId: string): string {
  if (tasks.includes(part)) return part;
  // `task_1` means task_1.json, although task_10.json holds it too.
  const named = tasks.filter((task) => [task, task.replace(/\.\w+$/, "")].some((id) => `/${id}`.endsWith(`/${part}`)));
  const [match, ...others] = named.length > 0 ? named : tasks.filter((task) => task.includes(part));
  if (match !== undefined && others.length === 0) return match;
  if (match !== undefined) {
    const listed = [match, ...others].slice(0, MOST_SUGGESTIONS).join(", ");
    throw invalidInput("ambiguous-task", `\`${part}\` fits ${others.length + 1} tasks, among them ${listed}.`);
  }
  const nearest = closest(part, tasks);
  const hint = nearest ? ` Did you mean ${nearest}?` : "";
  throw invalidInput("unknown-task", `Run ${runId} has no result for a task \`${part}\`.${hint}`);
}
