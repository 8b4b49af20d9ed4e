import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";

import { sharedPath } from "#test/shared.js";

/** MCP-Universe's 232 tasks, each with its `name`. `variables(index)` gives the values for a task's `{{NAME}}`s. */
export function readCorpus(variables = () => ({})) {
  const files = readdirSync(sharedPath("corpus/mcpuniverse"), { recursive: true });
  return files
    .filter((file) => file.endsWith(".json"))
    .sort()
    .map((file, index) => {
      const text = readFileSync(sharedPath(`corpus/mcpuniverse/${file}`), "utf8");
      const values = variables(index);
      return {
        name: basename(file, ".json"),
        ...JSON.parse(text.replace(/\{\{ *(\w+) *\}\}/g, (slot, name) => values[name] ?? slot)),
      };
    });
}
