import { resolve } from "node:path";

import { expandVariables, type Launch, TRIAL_DIRECTORY } from "@alidade/dsl/spec";

import type { Variables } from "../environment.js";
import { AlidadeError, invalidInput } from "../errors.js";
import { hashOfJson } from "../hash.js";
import { headerProblem } from "../network/header-problem.js";
import type { ServerPlan, TrialPlace } from "./pool-contract.js";
import { baseEnvironment } from "../process/child-environment.js";

export type StdioLaunch = Required<Extract<Launch, { transport: "stdio" }>>;
export type RemoteLaunch = Exclude<Launch, { transport: "stdio" }>;

/** How to reach a server, with every variable expanded. */
export type Target = StdioLaunch | RemoteLaunch | { transport: "in-process"; env: Record<string, string> };

export type Place = Pick<TrialPlace, "directory" | "variables">;

/** The plan's launch as written; undefined for tools that run in this process. */
export function launchOf({ name, declaration, definition, gateway }: ServerPlan): Launch | undefined {
  if (gateway !== undefined) {
    return { transport: "sse", url: `${gateway || "{{MCP_GATEWAY_ADDRESS}}"}/${encodeURIComponent(name)}/sse` };
  }
  if (declaration && declaration.source.transport !== "preset") return declaration.source;
  if (!definition) throw invalidServer(name, "is not declared, and no plugin offers it.");
  return "launch" in definition ? definition.launch : undefined;
}

/** Leaves out folders and variables, which differ between machines, and the name, since two may mean one server. */
export function lockKeyOf(plan: ServerPlan): string {
  const launch = launchOf(plan);
  if (!launch) return `server:${plan.definition?.name ?? plan.name}`;
  return `server:${hashOfJson(launch.transport === "stdio" ? [launch.command, launch.args ?? []] : launch.url)}`;
}

export function invalidServer(name: string, problem: string, code = "server-invalid"): AlidadeError {
  return invalidInput(code, `Server "${name}" ${problem}`);
}

/** Expands the plan's launch for one place. Throws `variable-unset`, naming every variable that is missing. */
export function targetOf(plan: ServerPlan, place: Place): Target {
  const { target, unset } = expandTarget(plan, place);
  if (unset.length > 0) {
    const problem = `needs ${unset.join(", ")}, which ${unset.length === 1 ? "is" : "are"} not set.`;
    throw invalidServer(plan.name, `${problem} Add to the environment or to .env.`, "variable-unset");
  }
  if ("url" in target && !(URL.canParse(target.url) && /^https?:/i.test(target.url))) {
    throw invalidServer(plan.name, `needs a URL that starts with http:// or https://, not "${target.url}".`);
  }
  const problem = "url" in target && headerProblem(target.headers);
  if (problem) throw invalidServer(plan.name, `has unusable \`headers\`. ${problem}`);
  return target;
}

export function usesTrialDirectory(plan: ServerPlan): boolean {
  let isUsed = false;
  const directory = (): string => {
    isUsed = true;
    return plan.directory;
  };
  expandTarget(plan, { directory, variables: () => plan.env });
  return isUsed;
}

function expandTarget(plan: ServerPlan, place: Place): { target: Target; unset: string[] } {
  const unset = new Set<string>();
  let variables: Variables = place.variables();
  const lookUp = (name: string): string | undefined =>
    name === TRIAL_DIRECTORY ? place.directory() : variables[name] || undefined;
  const expand = (text: string): string => {
    const expanded = expandVariables(text, lookUp);
    for (const name of expanded.unset) unset.add(name);
    return expanded.text;
  };
  const expandEnv = (env: Record<string, string> = {}): Record<string, string> => {
    const isOmitted = (text: string): boolean => {
      const name = /^\{\{\s*([\w.]+)\s*\}\}$/.exec(text)?.[1];
      return name !== undefined && lookUp(name) === undefined && !isRequired(plan, name);
    };
    return expandValues(Object.fromEntries(Object.entries(env).filter(([, text]) => !isOmitted(text))), expand);
  };

  // A preset's `env` gives values to the preset's own variables, and reaches its process too.
  const source = plan.gateway === undefined ? plan.declaration?.source : undefined;
  const presetEnv = source?.transport === "preset" ? expandEnv(source.env) : undefined;
  if (presetEnv) variables = { ...variables, ...presetEnv };

  const launch = launchOf(plan);
  let target: Target;
  if (!launch) {
    target = { transport: "in-process", env: presetEnv ?? {} };
  } else if (launch.transport === "stdio") {
    const ownEnv = Object.entries(launch.env ?? {}).filter(([name]) => presetEnv?.[name] === undefined);
    target = {
      transport: "stdio",
      command: expand(launch.command),
      args: (launch.args ?? []).map(expand),
      env: { ...baseEnvironment(variables), ...expandEnv(Object.fromEntries(ownEnv)), ...presetEnv },
      cwd: resolve(plan.declaration?.directory ?? plan.directory, expand(launch.cwd ?? ".")),
    };
  } else {
    const url = expand(launch.url);
    target = {
      transport: launch.transport,
      url: plan.gateway === undefined ? url : url.replace(/\/+(?=\/[^/]+\/sse$)/, ""),
      headers: expandValues(launch.headers ?? {}, expand),
      oauth: launch.oauth && expandValues(launch.oauth, expand),
    };
  }
  return { target, unset: [...unset] };
}

/** A variable that a spec names, or that a preset says it needs. Any other may be left out of an `env`. */
function isRequired({ declaration, definition }: ServerPlan, variable: string): boolean {
  return [...(declaration?.variables ?? []), ...(definition?.needs?.variables ?? [])].some(
    ({ name }) => name === variable,
  );
}

function expandValues<Fields extends object>(fields: Fields, expand: (text: string) => string): Fields {
  const entries = Object.entries(fields) as [string, unknown][];
  return Object.fromEntries(
    entries.map(([key, value]) => [key, typeof value === "string" ? expand(value) : value]),
  ) as Fields;
}
