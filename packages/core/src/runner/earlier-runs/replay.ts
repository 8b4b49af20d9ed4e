import { restorePlaces } from "../../effects/keys.js";
import { isEffect, Playback, type PlaybackRules } from "../../effects/playback.js";
import type { EventOf } from "../../journal/events.js";
import { mapStrings } from "../../journal/redactor.js";
import type { Provenance } from "../../journal/results.js";
import type { RecordedEvent } from "../../recording/format.js";
import { limitBehind } from "../../recording/limit.js";
import type { Recording } from "../../recording/read.js";
import type { RunOptions } from "../options.js";
import { type Assignment, identityOf, type Plan, type PlannedTrial } from "../planning/plan.js";
import { taskHashesOf } from "../planning/provenance.js";
import type { Live } from "../preflight/requirements.js";
import type { Session } from "../session.js";
import type { Memory } from "../trial/trial.js";

export function liveSides(live: RunOptions["live"]): Live {
  const [models, tools] = [live === "model", live === "tools"];
  return { agentModels: models, judges: models, agentTools: tools, lookUps: tools };
}

export function replayNote({ agents }: Recording, { replay, live }: RunOptions): string {
  const models = [...new Set(agents.flatMap((agent) => agent.models))].join(", ");
  if (live === "model") return `Tool results are replayed from ${replay}; the model is live.`;
  return `The replies of ${models} are replayed from ${replay}${live ? "; the tools are live" : ", as are the tool results"}.`;
}

/**
 * An agent's label names its model only in a run of several, so a replay with other `--model`s looks further. A live
 * model can use any model's tool results, and those of the first attempt.
 */
function findTrial(
  { trials, agents }: Recording,
  { identity, assignment }: PlannedTrial,
  { live, models = [] }: RunOptions,
): ReturnType<Recording["trials"]["get"]> {
  const { subject } = assignment;
  const labels = [subject.label, subject.agent];
  if (models.length === 1) labels.push(`${subject.agent}@${models[0]}`);
  if (live === "model")
    labels.push(...agents.map(({ name }) => name).filter((name) => name.startsWith(`${subject.agent}@`)));
  for (const attempt of live === "model" ? [identity.attempt, 1] : [identity.attempt]) {
    for (const label of labels) {
      const found = trials.get(identityOf({ ...assignment, subject: { ...subject, label } }, attempt).id);
      if (found) return found;
    }
  }
  return undefined;
}

/** A task's id holds its file and line, which any edit above it changes, so it is looked for by what it asks. */
function asRecorded({ taskIds }: Recording, assignment: Assignment, hashes: Provenance["tasks"]): Assignment {
  const { suite, task } = assignment;
  const ids = taskIds.get(`${suite.name}/${hashes[`${suite.name}/${task.id}`]?.input}`);
  const [id] = ids && !ids.has(task.id) ? ids : [];
  return id === undefined ? assignment : { ...assignment, task: { ...task, id } };
}

/** Gives each trial its part of a recording, moved to this machine's folders and secrets. */
export function replayFrom(
  recording: Recording,
  session: Session,
  plan: Plan,
  { live, models }: RunOptions,
): (trial: PlannedTrial) => Memory {
  const redactor = (session.effects.keyRedactor = session.effects.redactor.only(recording.secrets));
  const hashes = taskHashesOf(session, plan);
  const toolsets = new Map<string, EventOf<"toolset">["tools"]>();
  return ({ identity, assignment }) => {
    const places = { project: assignment.suite.program.directory, trial: session.directoryOf(identity.id) };
    const parse = <T>(line: string): T =>
      redactor.restore(mapStrings(JSON.parse(line) as T, (text) => restorePlaces(text, places)));
    const planned = { identity, assignment: asRecorded(recording, assignment, hashes) };
    const recorded = findTrial(recording, planned, { live, models });
    const events = recorded?.lines.map((line) => ({ ...parse<RecordedEvent>(line), ms: 0 })) ?? [];
    // Under a higher limit the trial would have gone on, and nobody knows how.
    const limit = recorded && limitBehind(recorded.stop, assignment.suite);
    const isCutShort = limit !== undefined && limit <= (recorded?.limit ?? limit);
    const rules: PlaybackRules = {
      model: live === "model" ? "live" : "strict",
      tools: live === "tools" ? "live" : "strict",
      reuse: live === "model",
      stop: live !== "model" && isCutShort ? recorded?.stop : undefined,
      advice: recorded
        ? "If the change is meant, record the run again."
        : `The recording has no attempt ${identity.attempt} of ${identity.task} by \`${identity.agent}\` in \`${identity.benchmark}\`.`,
    };
    const toolset: Playback["toolset"] = (hash) => {
      const line = recording.toolsets.get(hash);
      if (line && !toolsets.has(hash)) toolsets.set(hash, parse<EventOf<"toolset">>(line).tools);
      return Promise.resolve(toolsets.get(hash));
    };
    return {
      playback: new Playback(events.filter(isEffect), rules, toolset),
      prepared: events.filter((event) => event.type === "prepare.end"),
    };
  };
}
