import * as z from "zod";

export type ReferenceKind = "llm" | "agent" | "server";

/** The name of another document. `agent` also accepts a workflow. The compiler checks that it exists. */
export function ref(kind: ReferenceKind): z.ZodString {
  return z.string().meta({ "x-reference": kind });
}

/**
 * A Jinja prompt, inline or as the path of a `.j2` file; the config receives its text. `{{VAR}}` is not expanded.
 * `shipped` lists file names that MCP-Universe ships: naming one that is not on disk leaves the key unset.
 */
export function template(shipped: readonly string[] = []): z.ZodString {
  return z.string().meta({ "x-template": shipped });
}

/** Text in the pipeline language. `{{VAR}}` is not expanded, and editors complete its steps. */
export function pipeline(): z.ZodString {
  return z.string().meta({ "x-pipeline": true });
}

/** A credential. It is redacted wherever it would be written, even when the spec holds it literally. */
export function secret(): z.ZodString {
  return z.string().meta({ "x-secret": true });
}
