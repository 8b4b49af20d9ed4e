import { existsSync } from "node:fs";
import { delimiter, dirname, join, relative, resolve } from "node:path";

const INSTALLED = join("node_modules", ".bin", "alidade");

/** How the user's shell reaches this command, for one that they may paste. */
export function commandName(): string {
  const { PATH = "", npm_config_local_prefix: npmProject, INIT_CWD: typedIn = "." } = process.env;
  // npm puts a project's commands on PATH for its own scripts only.
  if (npmProject && existsSync(join(npmProject, INSTALLED))) return relative(typedIn, join(npmProject, INSTALLED));
  const script = process.argv[1] ?? "";
  const isOnPath = PATH.split(delimiter).some((folder) => resolve(folder) === dirname(script));
  return script.endsWith(INSTALLED) && !isOnPath ? relative(".", script) : "alidade";
}
