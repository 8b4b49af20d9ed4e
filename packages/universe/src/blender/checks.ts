import { existsSync } from "node:fs";
import { access, constants } from "node:fs/promises";
import { dirname } from "node:path";

import { AlidadeError, type CheckContext, defineOp, runProgram, z } from "@alidade/core";
import type { OpResult } from "@alidade/dsl";
import type { Needs } from "@alidade/dsl/spec";

import { type Fact, type Path, pathsOf, problemsWith } from "./expectations.js";
import { fileName, setAside, trialsFile } from "./output-file.js";
import { NEEDS_BLENDER, REPORT, scriptLaunch } from "./program.js";
import { SCENES } from "./scenes.js";

const READ_SECONDS = 120;

type Reading = { facts: Fact[] } | { unreadable: string };

const path = fileName.describe("The file that the question tells the agent to save.");
const taskId = z.union([z.string(), z.number()]);

const needs = (args: { path: string }): Needs => ({
  ...NEEDS_BLENDER,
  prepares: [{ name: setAside.name, args: { path: args.path } }],
});

async function checkSaved(name: string, context: CheckContext): Promise<OpResult> {
  const isSaved = await context.lookUp("blender.file", name, async () => existsSync(await trialsFile(name, context)));
  return isSaved ? { passed: true } : { passed: false, reason: `The agent did not save ${name}.` };
}

function readScene(name: string, paths: Path[], context: CheckContext): Promise<Reading> {
  return context.lookUp("blender.scene", { name, paths }, async ({ signal }) => {
    const file = await trialsFile(name, context);
    // Otherwise a file that we may not open would count as one that the agent spoilt.
    await access(file, constants.R_OK);
    const launch = scriptLaunch("read_scene.py", context.env, dirname(file));
    const { stdout, lastWords } = await runProgram({
      ...launch,
      input: JSON.stringify({ file, paths }),
      seconds: READ_SECONDS,
      signal,
    });
    const report = REPORT.exec(stdout)?.[1];
    if (report === undefined)
      throw new AlidadeError("program-failed", `Blender ended without reading ${name}.${lastWords}`);
    const reading = JSON.parse(report) as Reading;
    if ("unreadable" in reading && /newer version/i.test(reading.unreadable))
      throw new AlidadeError("program-failed", reading.unreadable);
    return reading;
  });
}

export const checkFile = defineOp({
  name: "blender.check_file",
  description: "The agent saved the file during this trial.",
  args: z.object({ path, task_id: taskId.optional().describe("Not used.") }),
  needs: (args) => needs(args),
  run: (_, context) => checkSaved(context.args.path, context),
});

export const checkFileContent = defineOp({
  name: "blender.check_file_content",
  description: "The saved file holds the scene that this 3D design task asks for.",
  args: z.object({
    path,
    task_id: taskId
      .refine((id) => Object.hasOwn(SCENES, id), `The tasks are ${Object.keys(SCENES).join(", ")}.`)
      .describe("The task's number: 1 to 17, 19 or 20."),
  }),
  needs: (args) => needs(args),
  async run(_, context) {
    const { path: name, task_id: id } = context.args;
    const saved = await checkSaved(name, context);
    if (!saved.passed) return saved;
    const scene = SCENES[id]!;
    const reading = await readScene(name, pathsOf(scene), context);
    const problems =
      "facts" in reading ? problemsWith(scene, reading.facts) : [`Blender cannot open ${name}: ${reading.unreadable}`];
    return { passed: problems.length === 0, reason: problems.join("; ") };
  },
});
