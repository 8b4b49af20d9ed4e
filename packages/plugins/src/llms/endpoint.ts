import { AlidadeError, headerProblem, isLoopback, type Variables } from "@alidade/core";
import type { Needs } from "@alidade/dsl/spec";

import type { HttpConfig } from "./config.js";

/** Where a service lives and what opens it. */
export interface Service {
  name: string;
  defaultUrl?: string;
  urlVariables: readonly string[];
  keyVariables: readonly string[];
  /** The vendor's own hosts, which need a key. A self-hosted service has none. */
  hosts?: RegExp;
}

export interface Endpoint {
  service: Service;
  /** Without a final slash or a query. */
  url: string;
  query: Record<string, string>;
  isVendor: boolean;
  key: string | undefined;
  /** `api_key`, or the variable that the key came from. */
  keySource: string | undefined;
}

type Address = Pick<HttpConfig, "base_url" | "api_key" | "headers">;

function firstSet(names: readonly string[], env: Variables): { name: string; value: string } | undefined {
  return names.map((name) => ({ name, value: env[name]?.trim() ?? "" })).find(({ value }) => value);
}

function parseUrl(text: string | undefined): URL | undefined {
  const url = text && URL.canParse(text) ? new URL(text) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

function addressOf(service: Service, config: Address, env: Variables): string | undefined {
  return config.base_url?.trim() || (firstSet(service.urlVariables, env)?.value ?? service.defaultUrl);
}

export function needsOf(service: Service, config: Address, env: Variables): Needs {
  const address = addressOf(service, config, env);
  const variables = [];
  if (!address) variables.push({ name: service.urlVariables, hint: `It is the address of your ${service.name} API.` });
  if (!config.api_key && (!address || service.hosts?.test(parseUrl(address)?.hostname ?? ""))) {
    variables.push({ name: service.keyVariables, hint: `It is your ${service.name} API key.` });
  }
  return { variables };
}

export function resolveEndpoint(service: Service, config: Address, env: Variables): Endpoint {
  const address = addressOf(service, config, env);
  const url = parseUrl(address);
  if (!url || url.username || url.password) {
    const source = config.base_url
      ? "`base_url`"
      : (firstSet(service.urlVariables, env)?.name ?? service.urlVariables[0]);
    throw unusable(
      "bad-url",
      `${source} must be an address that starts with http:// or https:// and holds no password.`,
    );
  }
  const isVendor = service.hosts?.test(url.hostname) ?? false;
  // A vendor's key follows the address that was set beside it. A spec that names some other host must name the key too.
  const mayHaveKey =
    isVendor ||
    !service.hosts ||
    isLoopback(url.hostname) ||
    url.origin === parseUrl(firstSet(service.urlVariables, env)?.value)?.origin;
  const key =
    firstSet(["api_key"], { api_key: config.api_key }) ?? firstSet(mayHaveKey ? service.keyVariables : [], env);
  if (!key && isVendor) {
    throw unusable(
      "missing-key",
      `${service.name} needs a key. Put ${service.keyVariables[0]} in .env, or set \`api_key\`.`,
    );
  }
  if (key && /[^ -~]/.test(key.value)) {
    throw unusable("bad-key", `${key.name} holds a line break or a character that no key has. Copy the key again.`);
  }
  const problem = headerProblem(config.headers);
  if (problem) throw unusable("bad-setting", `The llm has unusable \`headers\`. ${problem}`);
  return {
    service,
    url: url.origin + url.pathname.replace(/\/+$/, ""),
    query: Object.fromEntries(url.searchParams),
    isVendor,
    key: key?.value,
    keySource: key?.name,
  };
}

function unusable(code: string, message: string): AlidadeError {
  return new AlidadeError(code, message, { fatal: true, invalidInput: true });
}
