import {
  checkPaths,
  type LoadedProgram,
  type LoadResult,
  readEnvironment,
  Registry,
  type StartedServer,
} from "@alidade/core";
import { counted } from "@alidade/core/reports";
import { hasErrors } from "@alidade/dsl";

import type { CheckFlags } from "../commands/check.js";
import { ExitStatus } from "../exit-status.js";
import { mergeFindings } from "../findings.js";
import { interruptible } from "../interruption.js";
import { defaultPlugins, withRuntime } from "../runtime.js";
import { describeDiagnostics, tallyDiagnostics } from "../terminal/diagnostics.js";
import { paragraph, sections } from "../terminal/layout.js";
import { print, printJson, type Screen, screenOf } from "../terminal/output.js";
import { oneLine } from "../terminal/text.js";

export async function check(paths: string[], { servers, connect, json }: CheckFlags): Promise<void> {
  const environment = await readEnvironment(process.cwd(), process.env);
  const compiled = await checkPaths(paths, { servers }, { environment, registry: new Registry(defaultPlugins) });
  const connected = connect ? await connectTo(compiled.programs, servers) : [];
  const { diagnostics, sources } = mergeFindings([compiled, ...connected]);
  const isValid = !hasErrors(diagnostics);
  process.exitCode ??= isValid ? ExitStatus.done : ExitStatus.invalidInput;
  const started = connected.flatMap((result) => result.servers ?? []);
  if (json) return printJson({ diagnostics, ...(connect && { servers: started }) });

  const { specs, taskFiles } = compiled.checked;
  const tasks = compiled.programs.flatMap(({ benchmarks }) => benchmarks.flatMap((benchmark) => benchmark.tasks));
  // A spec with mistakes has no program, so a count of tasks would leave its own out.
  const taskCount = isValid ? new Set(tasks.map(({ location }) => `${location.file}:${location.line}`)).size : 0;
  const checked = Object.entries({ spec: specs.length, task: taskCount, "task file": taskFiles.length })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => counted(count, noun));
  const screen = screenOf(process.stdout);
  const mark = isValid ? screen.paint.green("✓") : screen.paint.red("✗");
  const scope = checked.length > 0 ? ` in ${new Intl.ListFormat("en-GB").format(checked)}` : "";
  print(
    sections(
      [...new Set(started.map((server) => describeServer(server, screen)))],
      describeDiagnostics(diagnostics, sources, screen),
      `${mark} Found ${tallyDiagnostics(diagnostics)}${scope}.`,
    ),
  );
}

function describeServer({ name, isolation, tools }: StartedServer, screen: Screen): string {
  const heading = `${screen.paint.bold(oneLine(name))}: ${counted(tools.length, "tool")}, isolation ${isolation}`;
  return `${heading}\n${paragraph(oneLine(tools.join(", ")), screen, 2)}`;
}

/** One spec at a time, since several may start the same server. */
function connectTo(programs: readonly LoadedProgram[], servers: string[] | undefined): Promise<LoadResult[]> {
  return withRuntime({}, (runtime) =>
    interruptible(async (signal) => {
      // Closing a runtime cancels its work and ends its servers.
      signal.addEventListener("abort", () => void runtime.close());
      const findings: LoadResult[] = [];
      for (const { file } of programs) {
        findings.push(await runtime.check(file, { servers, connect: true }));
        signal.throwIfAborted();
      }
      return findings;
    }),
  );
}
