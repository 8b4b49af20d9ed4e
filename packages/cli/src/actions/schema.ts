import { Registry } from "@alidade/core";
import { specSchema, taskSchema } from "@alidade/dsl/spec";

import type { SchemaFlags } from "../commands/schema.js";
import { defaultPlugins, loadDeclarations } from "../runtime.js";
import { printJson } from "../terminal/output.js";

export async function schema(of: "spec" | "task", { spec }: SchemaFlags): Promise<void> {
  const { catalog } = spec === undefined ? new Registry(defaultPlugins) : (await loadDeclarations(spec)).registry;
  printJson(of === "spec" ? specSchema(catalog) : taskSchema(catalog));
}
