import { Argument, type Command } from "commander";

import { text } from "../options.js";

export interface SchemaFlags {
  spec?: string;
}

export function declareSchema(program: Command): void {
  program
    .command("schema")
    .description("print the JSON Schema of specs or of tasks, for an editor")
    .addArgument(new Argument("<of>", "the kind of file").choices(["spec", "task"]))
    .option("--spec <file>", "include what this spec's plugins add", text)
    .action(async (of: "spec" | "task", flags: SchemaFlags) =>
      (await import("../actions/schema.js")).schema(of, flags),
    );
}
