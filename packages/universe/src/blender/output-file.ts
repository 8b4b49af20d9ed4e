import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join } from "node:path";

import { AlidadeError, defineCleanup, definePrepare, type TrialContext, z } from "@alidade/core";

import { blenderVersion, HOW_TO_GET } from "./program.js";

/** Where every question tells the agent to save. */
const FOLDER = "mcpuniverse/evaluator/blender/blend_files";
/** Later versions drop settings that the questions ask for, and earlier ones lack some. */
const FITTING_VERSIONS = /^4\.[2-5]$/;

export const fileName = z.string().regex(/^[^\\/]+\.blend$/, "Give the name of a .blend file, with no folder.");

/**
 * The name that a question gives, lent to one trial. What was there waits in a folder beside it, with an `owner` file
 * and, once all has been moved, a `ready` file. Each step can be taken again after a crash, and none deletes a scene.
 */
class OutputFile {
  readonly #aside: string;
  readonly #owner: string;
  readonly #ready: string;

  constructor(readonly file: string) {
    this.#aside = `${file}.set-aside`;
    this.#owner = join(this.#aside, "owner");
    this.#ready = join(this.#aside, "ready");
  }

  /** Blender's second save moves the first to `.blend1`, over any file of that name. */
  get #versions(): { place: string; held: string }[] {
    return [this.file, `${this.file}1`].map((place) => ({ place, held: join(this.#aside, basename(place)) }));
  }

  /** A process id, then a dot and the loan's own id. */
  async owner(): Promise<string | undefined> {
    return existsSync(this.#owner) ? await readFile(this.#owner, "utf8") : undefined;
  }

  async lend(owner: string): Promise<void> {
    const pid = Number.parseInt((await this.owner()) ?? "");
    if (pid !== process.pid && isRunning(pid)) {
      const advice = `Resume this run when that one has ended. If that process is no run, delete ${this.#owner}.`;
      throw new AlidadeError("file-in-use", `Another run, process ${pid}, is using ${this.file}. ${advice}`);
    }
    await this.giveBack();
    await mkdir(dirname(this.file), { recursive: true });
    await mkdir(this.#aside);
    await writeFile(this.#owner, owner, { flag: "wx" });
    for (const { place, held } of this.#versions) if (existsSync(place)) await rename(place, held);
    await writeFile(this.#ready, "");
  }

  /** Returns where the trial's scene was put, if it saved one. */
  async giveBack(): Promise<string | undefined> {
    if (!existsSync(this.#aside)) return undefined;
    const wasReady = existsSync(this.#ready);
    const prefix = `${new Date().toISOString().slice(0, 19).replaceAll(":", "")}-${randomUUID().slice(0, 8)}-`;
    const kept = (place: string): string => join(dirname(place), "attempts", prefix + basename(place));
    for (const { place, held } of this.#versions) {
      if (!existsSync(place) || !(wasReady || existsSync(held))) continue;
      await mkdir(dirname(kept(place)), { recursive: true });
      await rename(place, kept(place));
    }
    await rm(this.#ready, { force: true });
    for (const { place, held } of this.#versions) if (existsSync(held)) await rename(held, place);
    await rm(this.#owner, { force: true });
    await rmdir(this.#aside);
    return existsSync(kept(this.file)) ? kept(this.file) : undefined;
  }
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function locate(path: string, { env }: TrialContext): OutputFile {
  const root = env.MCPUniverse_DIR ?? "";
  if (isAbsolute(root)) return new OutputFile(join(root, FOLDER, path));
  const message = `\`MCPUniverse_DIR\` is "${root}". Give the folder's full path, since the agent is told to save there.`;
  throw new AlidadeError("invalid-variable", message, { fatal: true });
}

const ownerVariable = (path: string): string => `BLENDER_LOAN ${path}`;

/** The file's full path, as long as whatever is there can only be this trial's. */
export async function trialsFile(path: string, context: TrialContext): Promise<string> {
  const output = locate(path, context);
  const owner = await output.owner();
  if (owner !== undefined && owner === context.prepared[ownerVariable(path)]) return output.file;
  throw new AlidadeError(
    "scene-gone",
    `${path} can be read only during its trial. Run the task again, or rescore without --live.`,
  );
}

export const setAside = definePrepare({
  name: "blender.set_aside",
  description: "Moves an existing output file out of the trial's way. The Blender checks ask for it themselves.",
  args: z.strictObject({ path: fileName.describe("The file that the question names.") }),
  needs: {
    variables: [{ name: "MCPUniverse_DIR", hint: "It is the full path of the folder under which scenes are saved." }],
  },
  // Some file systems ignore case.
  needsFor: ({ path }) => ({ locks: [`blender:${path.toLowerCase()}`] }),
  async run({ path }, context) {
    const output = locate(path, context);
    const version = await blenderVersion(context);
    if (!FITTING_VERSIONS.test(version)) {
      throw new AlidadeError(
        "missing-program",
        `The Blender checks need version 4.2 to 4.5, and this is ${version}. ${HOW_TO_GET}`,
        { fatal: true },
      );
    }
    const owner = `${process.pid}.${randomUUID()}`;
    await context.undoWith(putBack.name, { file: output.file, owner });
    await output.lend(owner);
    return { variables: { [ownerVariable(path)]: owner } };
  },
});

export const putBack = defineCleanup({
  name: "blender.put_back",
  description: "Undoes `blender.set_aside`, and keeps the trial's scene under `attempts`.",
  args: z.strictObject({
    file: z.string().describe("The file's full path."),
    owner: z.string().describe("Identifies the trial that set it aside."),
  }),
  async run({ file, owner }) {
    const output = new OutputFile(file);
    // After a crash, a later run may have put it back already.
    const kept = (await output.owner()) === owner ? await output.giveBack() : undefined;
    return kept && `The scene is kept as ${kept}.`;
  },
});
