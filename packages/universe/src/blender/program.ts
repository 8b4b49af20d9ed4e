import { createRequire } from "node:module";
import { resolve } from "node:path";

import {
  AlidadeError,
  baseEnvironment,
  messageOf,
  type ProgramLaunch,
  runProgram,
  type Variables,
} from "@alidade/core";
import type { Needs } from "@alidade/dsl/spec";

export const HOW_TO_GET =
  "Install Blender 4.4 from https://download.blender.org/release/Blender4.4/ and set `BLENDER_APP_PATH` to its executable.";

export const NEEDS_BLENDER = {
  programs: [{ command: "blender", variable: "BLENDER_APP_PATH", hint: HOW_TO_GET }],
} satisfies Needs;

/** Our scripts mark their one line of JSON among Blender's own output. */
export const REPORT = /^ALIDADE (.*?)\r?\n/m;

const START_SECONDS = 120;

function launch(env: Variables, args: string[], cwd: string): ProgramLaunch {
  const command = env.BLENDER_APP_PATH || "blender";
  return { command: /[\\/]/.test(command) ? resolve(command) : command, args, cwd, env: baseEnvironment(env) };
}

export const scriptPath = (script: string): string => createRequire(import.meta.url).resolve(`#blender/${script}`);

/** Blender with no window, none of the user's settings or add-ons, and no scripts from the files that it opens. */
export function scriptLaunch(script: string, env: Variables, cwd: string): ProgramLaunch {
  const options = ["--background", "--factory-startup", "--disable-autoexec", "--python-exit-code", "1"];
  return launch(env, [...options, "--python", scriptPath(script)], cwd);
}

/** Such as `4.4`. It also shows that Blender can start here. */
export async function blenderVersion({ env, signal }: { env: Variables; signal: AbortSignal }): Promise<string> {
  try {
    const { stdout } = await runProgram({ ...launch(env, ["--version"], "."), seconds: START_SECONDS, signal });
    const version = /^Blender (\d+\.\d+)/m.exec(stdout)?.[1];
    if (version) return version;
    throw new Error("`--version` did not name Blender.");
  } catch (cause) {
    signal.throwIfAborted();
    throw new AlidadeError("missing-program", `Blender does not start: ${messageOf(cause)}\n${HOW_TO_GET}`, {
      cause,
      fatal: true,
    });
  }
}
