import type { Diagnostic } from "@alidade/dsl";
import { z } from "zod";

export const LARGEST_PAGE = 500;

/** A query's values arrive as text. */
export const wholeNumber = z.coerce
  .number<number>()
  .int()
  .min(0)
  .max(2 ** 31 - 1);

export const pageQuery = z.object({
  offset: wholeNumber.default(0),
  limit: wholeNumber.max(LARGEST_PAGE).default(50),
});

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; total: z.ZodNumber }> {
  return z.object({ items: z.array(item), total: z.number() });
}

export const name = z
  .string()
  .regex(
    /^[a-z\d][a-z\d._@-]{0,63}$/,
    "Use up to 64 lower-case letters, digits and . _ @ -, starting with a letter or digit",
  );

export const time = z.number().describe("Milliseconds since 1970");

/** One line of text that both engines can store. */
export const label = z
  .string()
  .max(500)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "Use one line of text");

export const errorRecord = z.object({ code: z.string(), message: z.string() }).meta({ id: "Error" });

export const diagnostic: z.ZodType<Diagnostic> = z
  .object({
    severity: z.enum(["error", "warning"]),
    code: z.string(),
    message: z.string(),
    suggestion: z.string().optional(),
    file: z.string(),
    line: z.number(),
    column: z.number(),
    endLine: z.number(),
    endColumn: z.number(),
  })
  .meta({ id: "Diagnostic" });

/** The body of every reply whose status is 400 or more. A spec with mistakes gives 422 and its diagnostics. */
export const failure = z
  .object({ error: errorRecord, diagnostics: z.array(diagnostic).optional() })
  .meta({ id: "Failure" });
export type Failure = z.output<typeof failure>;

/** Describes the keys that every such value has, and leaves the rest to its TypeScript type. */
export function outline<Value>(id: string, shape: Partial<Record<keyof Value, z.ZodType>>): z.ZodType<Value> {
  return z.looseObject(shape as z.ZodRawShape).meta({ id }) as unknown as z.ZodType<Value>;
}
