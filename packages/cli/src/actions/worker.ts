import { resolve } from "node:path";

import { startWorker } from "@alidade/web/queue";

import type { WorkerFlags } from "../commands/worker.js";
import { ExitStatus } from "../exit-status.js";
import { defaultPlugins } from "../runtime.js";
import { note } from "../terminal/output.js";
import { printable } from "../terminal/text.js";

export async function work({ queue, folder, ...flags }: WorkerFlags): Promise<void> {
  const onNotice = (message: string): void => note(printable(message));
  const worker = await startWorker({
    ...flags,
    url: queue,
    folder: folder && resolve(folder),
    plugins: defaultPlugins,
    onNotice,
  });
  await new Promise<void>((finish, fail) => {
    const steps = [
      (): void => {
        note("Finishing the trials in hand. Signal again to give them to other workers.");
        worker.drain().then(finish, fail);
      },
      (): void => {
        note("Stopping after the cleanups. Signal again to quit at once.");
        process.exitCode = ExitStatus.interrupted;
        worker.close().then(finish, fail);
      },
      (): void => process.exit(ExitStatus.interrupted),
    ];
    for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => steps.shift()?.());
    note("Waiting for trials.");
  });
}
