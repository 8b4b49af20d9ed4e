import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";

import { invalidInput, messageOf } from "@alidade/core";
import { compile, type Extensions, isStepError, stringifyJson, type Value } from "@alidade/dsl";

import type { EvalFlags } from "../commands/eval.js";
import { print, printJson } from "../terminal/output.js";
import { printable } from "../terminal/text.js";

export async function evaluate(pipeline: string, file: string | undefined, flags: EvalFlags): Promise<void> {
  const compiled = compile(pipeline, await extensionsOf(flags.spec));
  const input = await readInput(file);
  let values: Value[];
  try {
    values = compiled.run(input);
  } catch (error) {
    throw isStepError(error) ? invalidInput("pipeline-failed", error.message) : error;
  }
  if (flags.json) printJson(values);
  else if (values.length > 0) print(printable(values.map((value) => stringifyJson(value)).join("\n")));
}

async function extensionsOf(spec: string | undefined): Promise<Extensions> {
  if (spec === undefined) return {};
  const { loadDeclarations } = await import("../runtime.js");
  return { functions: (await loadDeclarations(spec)).registry.catalog.functions };
}

async function readInput(file = "-"): Promise<string> {
  if (file === "-" && process.stdin.isTTY) throw invalidInput("usage", "Name a file, or pipe the input to stdin.");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(
      await (file === "-" ? buffer(process.stdin) : readFile(file)),
    );
  } catch (error) {
    throw invalidInput("unreadable-file", `Could not read ${file === "-" ? "stdin" : file}: ${messageOf(error)}`);
  }
}
