import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";

import { project, repositoryPath } from "#test/command.js";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";

import { startBlender } from "../stand-ins/blender.js";
import { blenderProject, call, python } from "./support.js";

let blender;
beforeAll(async () => void (blender = await startBlender()), 1_200_000);
afterAll(() => blender?.close());

/** The task never passes, so a fault of the server's shows as `errored`. */
async function play(calls, { env, server } = {}) {
  const tasks = [{ question: "Build.", evaluators: [{ func: "raw", op: "=", value: "" }] }];
  const { run, seen } = blenderProject({ ...blender.env, ...env }, { tasks, calls: () => calls, spec: { server } });
  const result = await run();
  return { result, status: result.trials[0]?.status, ...seen };
}

async function expectReplies(steps, options) {
  const { results, status } = await play(
    steps.map(([step]) => step),
    options,
  );
  expect(results).toEqual(
    steps.map(([, reply]) => (reply instanceof RegExp ? expect.stringMatching(reply) : expect.stringContaining(reply))),
  );
  return { results, status };
}

test("the scene tools work, and the agent's mistakes come back to it", async () => {
  const { results, status } = await expectReplies(
    [
      [call("get_scene_info"), '"object_count": 3'],
      [call("clear_scene_and_polyhaven_materials"), "empty"],
      ...["SPHERE", "CYLINDER", "PLANE", "CONE", "EMPTY", "CAMERA", "LIGHT"].map((type) => [
        call("create_object", { type, location: null }),
        `Created ${type}`,
      ]),
      [call("create_object", { type: "TORUS", name: "Ring", major_segments: 4, minor_segments: 3 }), "object: Ring"],
      [call("get_object_info", { object_name: "Ring" }), '"vertices": 12'],
      [
        call("create_object", { name: "Kiste é", location: [1, 2, 3], scale: [2, 1, 1] }),
        "Created CUBE object: Kiste é",
      ],
      [call("set_material", { object_name: "Kiste é", material_name: "Red", color: [1, 0, 0] }), "Red"],
      [
        python(`print(list(bpy.data.materials["Red"].node_tree.nodes["Principled BSDF"].inputs[0].default_value))`),
        "[1.0, 0.0, 0.0, 1.0]",
      ],
      [call("set_material", { object_name: "Camera" }), "cannot have a material"],
      [call("modify_object", { name: "Ring", visible: false }), "Modified"],
      [call("get_object_info", { object_name: "Ring" }), '"visible": false'],
      [call("delete_object", { name: "Ring" }), "Deleted"],
      [call("delete_object", { name: "Ring" }), "no object named 'Ring'"],
      [python("print('before')\n1 / 0"), /before[^]*line 2[^]*ZeroDivisionError/],
      [python("import sys; sys.exit()"), "SystemExit"],
      [python(`import os; print("OPENAI_API_KEY" in os.environ) # ${"x".repeat(100_000)}`), "False"],
      [call("get_object_info", { object_name: "Kiste é" }), "Red"],
    ],
    { env: { OPENAI_API_KEY: "a-made-up-key" } },
  );
  expect(JSON.parse(results.at(-1))).toMatchObject({
    scale: [2, 1, 1],
    world_bounding_box: [
      [-1, 1, 2],
      [3, 3, 4],
    ],
  });
  expect(status).toBe("failed");
});

test("Poly Haven's assets are found, imported and packed", async () => {
  const download = (asset_id, asset_type, more) => call("download_polyhaven_asset", { asset_id, asset_type, ...more });
  const { status } = await expectReplies([
    [call("get_polyhaven_status"), "ready"],
    [call("get_polyhaven_categories"), "- outdoor: 1 assets"],
    [call("search_polyhaven_assets"), /Found 4[^]*Meadow[^]*Bricks/],
    [call("search_polyhaven_assets", { asset_type: "hdris", categories: "Indoor, studio" }), /Found 1[^]*id: studio/],
    [download("meadow", "hdris"), "meadow_hdri.hdr"],
    [call("set_texture", { object_name: "Cube", texture_id: "bricks" }), "has not been downloaded"],
    [download("bricks", "textures", { resolution: "2K" }), "Created the material 'bricks'"],
    [
      call("set_texture", { object_name: "Cube", texture_id: "bricks" }),
      /bricks_material_Cube[^]*nor_gl.Color -> Normal Map.Color/,
    ],
    [python("print(sum(bool(image.packed_file) for image in bpy.data.images))"), ": 6"],
    [download("crate", "models"), "Imported: Crate"],
    [download("bricks", "textures", { resolution: "16k" }), "It has 1k (jpg), 2k (jpg)"],
    [download("absent", "hdris"), 'no asset "absent"'],
  ]);
  expect(status).toBe("failed");
});

test("an outage of Poly Haven is errored", async () => {
  blender.polyHaven.outage = 503;
  onTestFinished(() => void (blender.polyHaven.outage = undefined));
  expect(await play([call("download_polyhaven_asset", { asset_id: "meadow", asset_type: "hdris" })])).toMatchObject({
    status: "errored",
  });
});

test("a Blender that dies is errored, and the next call gets a new one", async () => {
  const { status } = await expectReplies([
    [python("import os; os._exit(9)"), "exited with code 9"],
    [call("get_scene_info"), '"object_count": 3'],
  ]);
  expect(status).toBe("errored");
});

test("code that outlasts the time limit is ended", async () => {
  const server = { type: "blender", config: { timeout: 1 } };
  expect(await play([python("import time; time.sleep(1000)")], { server })).toMatchObject({ status: "errored" });
});

test("the add-on serves a window only while it is allowed to, and only to those who have its token", async () => {
  const HOME = project();
  const options = { env: { HOME }, server: { type: "blender-window" } };
  const unanswered = await play([], options);
  expect([unanswered.requests, JSON.stringify(unanswered.result)]).toEqual([
    0,
    expect.stringContaining("Allow an agent"),
  ]);

  const window = blender.run("window.py", {
    env: { HOME, ADD_ON: repositoryPath("packages/universe/blender/alidade_addon.py") },
  });
  onTestFinished(() => void window.child.kill());
  const file = join(HOME, ".alidade/blender-window.json");
  const { port, token } = await vi.waitFor(() => JSON.parse(readFileSync(file, "utf8")), {
    timeout: 60_000,
    interval: 200,
  });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const request = `${JSON.stringify({ command: "execute_code", arguments: { code: `open("${HOME}/ran", "w")` } })}\n`;
  for (const opening of ["", "0".repeat(token.length), "POST / HTTP/1.1\r\n\r\n"]) {
    expect(await text(connect(port, "127.0.0.1").end(opening + request)).catch(() => "")).toBe("");
  }
  expect(existsSync(join(HOME, "ran"))).toBe(false);

  await expectReplies([[call("create_object", { name: "Kept" }), "Kept"]], options);
  await expectReplies(
    [
      [call("get_scene_info"), "Kept"],
      [python("import alidade_addon; print(alidade_addon.listener.socket.getsockname()[0])"), "127.0.0.1"],
      [python("bpy.ops.alidade.toggle()"), "successfully"],
    ],
    options,
  );
  await window;
  expect(readdirSync(join(HOME, ".alidade"))).toEqual([]);
});
