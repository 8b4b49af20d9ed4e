import { checkPaths, Registry } from "@alidade/core";
import { builtins } from "@alidade/plugins";
import { expect, it } from "vitest";

import { describeShared, sharedPath } from "#test/shared.js";

describeShared("MCP-Universe's corpus, with only the built-in plugins", () => {
  const services = { environment: { cwd: sharedPath(), variables: {} }, registry: new Registry([builtins]) };
  const errorsIn = async (folder) => {
    const { diagnostics } = await checkPaths([`corpus/${folder}`], { servers: ["server_list.json"] }, services);
    return [...new Set(diagnostics.filter(({ severity }) => severity === "error").map(({ code }) => code))];
  };

  it.each([
    ["mcpuniverse", ["unknown-op"]],
    ["mcpmark", ["unsupported"]],
    ["deepresearch", ["missing-file"]],
  ])("has in %s no error but %j", async (folder, codes) => {
    expect(await errorsIn(folder)).toEqual(codes);
  });
});
