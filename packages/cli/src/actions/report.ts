import { writeReport } from "@alidade/core/reports";

import type { ReportFlags } from "../commands/report.js";
import { withStore } from "../stored-runs.js";
import { write } from "../terminal/streams.js";
import { printable } from "../terminal/text.js";

export function report(run: string, flags: ReportFlags): Promise<void> {
  return withStore(flags, async (store) => {
    const { id } = await store.run(run);
    for await (const piece of writeReport(store, id, flags.json ? "json" : flags.format)) {
      // A file gets the answers exactly as they were given.
      if (!(await write(process.stdout, process.stdout.isTTY ? printable(piece) : piece))) return;
    }
  });
}
