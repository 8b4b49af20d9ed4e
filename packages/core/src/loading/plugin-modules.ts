import { readFileSync, realpathSync } from "node:fs";
import { register } from "node:module";
import { isAbsolute, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { invalidInput, messageOf } from "../errors.js";
import type { Plugin } from "../plugin/plugin.js";
import { kindOnDisk } from "./file-host.js";
import { toPlugin } from "./plugin-export.js";

/** Imports npm packages and local files, resolved from `folder`. Throws an `AlidadeError` for the first that fails. */
export async function loadPlugins(specifiers: readonly string[], folder: string): Promise<Plugin[]> {
  const plugins: Plugin[] = [];
  for (const specifier of specifiers) plugins.push(await loadPlugin(specifier, folder));
  return plugins;
}

/** One plugin for each file, however often it is named: a second copy would clash with the first. */
const loaded = new Map<string, Promise<unknown>>();

export async function loadPlugin(specifier: string, folder: string): Promise<Plugin> {
  const path = await resolvePlugin(specifier, folder);
  let exported: unknown;
  try {
    const loading = loaded.get(path) ?? importModule(path);
    loaded.set(path, loading);
    exported = await loading;
  } catch (error) {
    loaded.delete(path);
    const [cause] = messageOf(error).split("\nRequire stack");
    throw invalidInput("plugin-failed", `The plugin \`${specifier}\` threw while it was imported: ${cause}`, error);
  }
  return toPlugin(exported, specifier);
}

async function resolvePlugin(specifier: string, folder: string): Promise<string> {
  const local = resolve(folder, specifier);
  if (kindOnDisk(local) === "file" && /\.[cm]?[jt]s$/.test(specifier)) return realpathSync(local);
  if (/^\.|^\//.test(specifier) && kindOnDisk(join(local, "package.json")))
    return resolvePackageFolder(specifier, local);
  if (/^\.\.?[\\/]/.test(specifier) || isAbsolute(specifier) || /^[^@].*\.(m?ts|mjs)$/.test(specifier)) {
    throw invalidInput("plugin-missing", `There is no .mjs, .js or .ts file \`${specifier}\` in ${folder}.`);
  }
  const path = await resolvePackage(specifier, pathToFileURL(join(folder, "spec")).href);
  if (path) return path;
  throw invalidInput(
    "plugin-missing",
    `The package \`${specifier}\` is not installed in ${folder} or above it, or is not built.`,
  );
}

/** A package that is being written, and is not installed. */
async function resolvePackageFolder(specifier: string, folder: string): Promise<string> {
  const manifest = pathToFileURL(join(folder, "package.json"));
  const { name = "", main = "index.js" } = JSON.parse(readFileSync(manifest, "utf8")) as Record<string, string>;
  const path = (await resolvePackage(name, manifest.href)) ?? (await resolvePackage(`./${main}`, manifest.href));
  if (path) return path;
  throw invalidInput("plugin-missing", `The package in \`${specifier}\` has no entry file. Build it first.`);
}

/** As `import` would from `parent`, so that packages with only an `import` export are found. */
async function resolvePackage(specifier: string, parent: string): Promise<string | undefined> {
  const { moduleResolve } = await import("import-meta-resolve");
  try {
    return fileURLToPath(moduleResolve(specifier, new URL(parent)));
  } catch {
    return undefined;
  }
}

async function importModule(path: string): Promise<unknown> {
  const url = pathToFileURL(path).href;
  const hasOwnCore = (await resolvePackage("@alidade/core", url)) !== undefined;
  if (!/\.[cm]?ts$/.test(path)) {
    if (!hasOwnCore) await lendOwnPackages();
    return import(/* @vite-ignore */ url);
  }
  const { createJiti } = await import("jiti");
  const alias = hasOwnCore ? {} : await ownPackages();
  return createJiti(import.meta.url, { fsCache: false, interopDefault: false, alias }).import(path);
}

/** The files of the packages that a plugin may import without having installed them. */
async function ownPackages(): Promise<Record<string, string>> {
  const names = ["core/testing", "core/reports", "core", "dsl/graph", "dsl/spec", "dsl"].map(
    (name) => `@alidade/${name}`,
  );
  const paths = await Promise.all(names.map((name) => resolvePackage(name, import.meta.url)));
  return Object.fromEntries(names.flatMap((name, index) => (paths[index] ? [[name, paths[index]]] : [])));
}

let isLending = false;

/** Adds a module hook, once, that answers with our copy where an import of one of our packages would fail. */
async function lendOwnPackages(): Promise<void> {
  const urls = Object.entries(await ownPackages()).map(([name, path]) => [name, pathToFileURL(path).href]);
  if (isLending) return;
  isLending = true;
  const hook = `const lent = new Map(${JSON.stringify(urls)});
    export async function resolve(specifier, context, next) {
      try {
        return await next(specifier, context);
      } catch (error) {
        if (!lent.has(specifier)) throw error;
        return next(lent.get(specifier), context);
      }
    }`;
  register(`data:text/javascript,${encodeURIComponent(hook)}`);
}
