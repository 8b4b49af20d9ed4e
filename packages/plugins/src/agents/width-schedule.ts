import { z } from "@alidade/core";

const count = z.string().regex(/^[1-9]\d*$/, "expected a whole number above 0");

const byTurn = z.record(count, z.union([z.number().int().positive(), count]));

export const scheduleSchema = z.union(
  [
    z.enum(["constant", "descending", "ascending", "automatic"]),
    z.strictObject({ dynamic: z.string() }),
    byTurn,
    z.null(),
  ],
  {
    error:
      "Expected constant, descending, ascending, automatic, `{dynamic: text}` or a map from turns to widths such as `{25: 3, 100: 1}`",
  },
);

export interface Schedule {
  scheduler_mode?: z.output<typeof scheduleSchema> | undefined;
  width: number;
  max_iterations: number;
}

function askFor(calls: number): string {
  if (calls === 1) return "If you call tools in this step, make exactly 1 call.";
  return `If you call tools in this step, make ${calls} to ${calls + 1} calls at once.`;
}

/** What to tell the model about how many calls to make in a turn, counted from 0. */
export function widthAdvice(
  { scheduler_mode: mode, width: widest, max_iterations }: Schedule,
  turn: number,
): string | undefined {
  if (!mode) return undefined;
  if (mode === "constant") return askFor(widest);
  if (mode === "automatic") {
    return `Judge how far along you are. If you call tools in this step, make from 1 to ${widest + 1} calls at once: more while much is unknown, fewer as you near the answer.`;
  }
  if (mode === "ascending" || mode === "descending") {
    // Each width gets an equal share of the turns before the one that answers.
    const stage = Math.min(Math.floor((turn * widest) / Math.max(max_iterations - 1, 1)), widest - 1);
    return askFor(mode === "ascending" ? stage + 1 : widest - stage);
  }
  if ("dynamic" in mode) return String(mode.dynamic);
  const stages = Object.entries(mode).sort(([first], [second]) => Number(first) - Number(second));
  const stage = stages.find(([end]) => Number(end) > turn) ?? stages.at(-1);
  return stage && askFor(Number(stage[1]));
}
