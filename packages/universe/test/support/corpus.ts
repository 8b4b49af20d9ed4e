import { readdirSync, readFileSync } from "node:fs";

import { sharedPath } from "#test/shared.js";

/** MCP-Universe's 232 tasks, each with its `file`. `variables(index)` gives the values for a task's `{{NAME}}`s. */
export function corpusTasks(variables = () => ({})) {
  const files = readdirSync(sharedPath("corpus/mcpuniverse"), { recursive: true });
  return files
    .filter((file) => file.endsWith(".json"))
    .sort()
    .map((file, index) => {
      const text = readFileSync(sharedPath(`corpus/mcpuniverse/${file}`), "utf8");
      const values = variables(index);
      return { file, ...JSON.parse(text.replace(/\{\{ *(\w+) *\}\}/g, (slot, name) => values[name] ?? slot)) };
    });
}
