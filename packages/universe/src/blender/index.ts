import { type Contributions, defineServer, type ToolDefinition } from "@alidade/core";

import { checkFile, checkFileContent } from "./checks.js";
import { type Ask, askOwnBlender, askWindow } from "./connection.js";
import { putBack, setAside } from "./output-file.js";
import { blenderVersion, NEEDS_BLENDER } from "./program.js";

const CALL_SECONDS = 180;
const PROBE_MS = 30_000;

const toolsFor = (ask: Ask) => async (): Promise<ToolDefinition[]> => {
  const [{ sceneTools }, { polyHavenTools }] = await Promise.all([
    import("./scene-tools.js"),
    import("./poly-haven.js"),
  ]);
  return [...sceneTools(ask), ...polyHavenTools(ask)];
};

const headless = defineServer({
  name: "blender",
  description: "Builds scenes in a Blender of the trial's own, which has no window.",
  isolation: "trial",
  maxTrials: 4,
  timeout: CALL_SECONDS,
  needs: NEEDS_BLENDER,
  probe: async (context) => void (await blenderVersion(context)),
  tools: toolsFor(askOwnBlender),
});

const inWindow = defineServer({
  name: "blender-window",
  description: "The tools of `blender`, in a Blender that you have open with Alidade's add-on.",
  isolation: "exclusive",
  timeout: CALL_SECONDS,
  async probe({ env, signal }) {
    await askWindow(
      { command: "get_scene_info", arguments: {} },
      { env, signal: AbortSignal.any([signal, AbortSignal.timeout(PROBE_MS)]) },
    );
  },
  tools: toolsFor(askWindow),
});

export const blender: Partial<Contributions> = {
  ops: [checkFile, checkFileContent],
  prepares: [setAside],
  cleanups: [putBack],
  servers: [headless, inWindow],
};
