import { isSecretName } from "../secrets.js";
import type { ServerDeclaration, VariableUse } from "../program.js";
import type { Site } from "../source/site.js";
import { unsetMessage } from "../values/expand.js";
import type { ServerConfig } from "./server-schemas.js";

/** A server, with the place of its launch settings. */
export interface DeclaredServer {
  declaration: ServerDeclaration;
  config: Site;
}

export function toServerDeclaration(
  type: string,
  config: ServerConfig,
  origin: Pick<ServerDeclaration, "name" | "directory" | "variables" | "location">,
): ServerDeclaration {
  const { isolation, timeout, max_concurrency: maxConcurrency, elicitation, ...launch } = config;
  const isLaunch = "command" in launch || "url" in launch;
  const source = isLaunch ? { transport: type, ...launch } : { transport: "preset", preset: type, ...launch };
  const settings = Object.entries({ isolation, timeout, maxConcurrency, elicitation });
  return {
    ...origin,
    source: source as ServerDeclaration["source"],
    ...Object.fromEntries(settings.filter(([, value]) => value !== undefined)),
  };
}

/** `server_list.json` passes optional settings as `"NAME": "{{NAME}}"`. Unset, they are left out of the launch. */
export function withoutOptionalVariables(
  variables: readonly VariableUse[],
  env: Record<string, string>,
): VariableUse[] {
  const whole = new Set(Object.values(env).map((value) => value.replace(/\s/g, "")));
  return variables.filter(({ name, isSet }) => isSet || isSecretName(name) || !whole.has(`{{${name}}}`));
}

/** Warnings that matter only for a server that something uses. */
export function reviewServer({ declaration, config }: DeclaredServer): void {
  const { workspace } = config.document.file;
  for (const { name, isSet, location } of declaration.variables) {
    if (!isSet)
      workspace.report({ severity: "warning", code: "unset-variable", message: unsetMessage(name) }, location);
  }
  for (const argument of config.at("args").items) {
    if (typeof argument.value === "string" && argument.value.endsWith("@latest")) {
      argument.warn("unpinned-server", "`@latest` lets this server's tools change between runs. Pin a version.");
    }
  }
}
