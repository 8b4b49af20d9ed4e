import type { ServerDefinition } from "@alidade/core";
import type { Launch, Needs } from "@alidade/dsl/spec";

export type Variable = NonNullable<Needs["variables"]>[number];
type Launched = { launch: Launch } & Pick<ServerDefinition, "needs">;

interface Settings {
  /** The variables without which the server is of no use. */
  variables?: Variable[];
  env?: Record<string, string>;
  cwd?: string;
}

/** Hands on each variable that is set, under its own name. */
export function passOn(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, `{{${name}}}`]));
}

function launched(command: string, hint: string, args: string[], { variables, env, cwd }: Settings): Launched {
  return {
    launch: { transport: "stdio", command, args, env, cwd },
    needs: { variables, programs: [{ command, hint }] },
  };
}

/** A pinned package never changes, so a cached copy is used without asking the registry. */
export function npx(args: string[], settings: Settings = {}): Launched {
  const env = { ...passOn("NPM_CONFIG_REGISTRY", "npm_config_registry"), ...settings.env };
  return launched("npx", "It comes with Node.js.", ["--yes", "--prefer-offline", ...args], { ...settings, env });
}

export function uvx(args: string[], settings: Settings = {}): Launched {
  const hint = "It comes with uv: `pipx install uv`, or see https://docs.astral.sh/uv/getting-started/installation/.";
  const env = { ...passOn("UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_CACHE_DIR", "UV_PYTHON"), ...settings.env };
  return launched("uvx", hint, ["--quiet", ...args], { ...settings, env });
}

/** Values reach the container through the environment, since any user of the machine can read a command line. */
export function docker(image: string, settings: Settings): Launched {
  const hint = "Install Docker from https://docs.docker.com/get-started/get-docker/ and start it.";
  const names = Object.keys(settings.env ?? {}).flatMap((name) => ["-e", name]);
  const env = { ...passOn("DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG"), ...settings.env };
  return launched("docker", hint, ["run", "-i", "--rm", ...names, image], { ...settings, env });
}
