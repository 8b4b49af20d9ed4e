import type { Context } from "../context.js";
import { type Site, withSuggestion } from "../source/site.js";
import { formatOf } from "../source/source-file.js";

/** Where MCP-Universe's repository keeps its specs and tasks. Its specs name tasks with and without it. */
const UNIVERSE_PREFIX = "mcpuniverse/benchmark/configs/";

/** MCP-Universe does not ship these tasks. */
function importHint(path: string): string {
  return path.includes("deepresearch/") ? " `alidade import` makes these tasks from their data set." : "";
}

export interface TaskPath {
  /** As written or matched. */
  id: string;
  path: string;
}

/** Finds the files that one benchmark's paths and globs name. */
export class TaskFinder {
  readonly #near: string[];
  /** The spec's folder, the working directory, then each folder above the spec. */
  readonly #all: string[];
  readonly #parents = new Map<string, boolean>();
  readonly #missing = new Map<string, { site: Site; written: string }[]>();

  constructor(private readonly context: Pick<Context, "workspace" | "directory">) {
    const { host } = context.workspace;
    const folders = new Set([context.directory, host.cwd]);
    this.#near = [...folders];
    for (let folder = context.directory; host.folderOf(folder) !== folder;)
      folders.add((folder = host.folderOf(folder)));
    this.#all = [...folders];
  }

  find(site: Site, written: string): TaskPath[] {
    const { host } = this.context.workspace;
    const pattern = written.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
    const isGlob = host.isGlob(pattern);
    // A file's own name may hold brackets, so a glob is first tried as a path.
    const path = this.#locate(pattern, "file", isGlob ? this.#near : this.#all);
    if (path) return [{ id: pattern, path }];
    if (isGlob) return this.#match(site, pattern);

    if (this.#locate(pattern, "folder", this.#near)) {
      const suggestion = `${pattern.replace(/\/$/, "") || "."}/*.json`;
      const message = `\`${written}\` is a folder. Name its files with a glob, such as \`${suggestion}\`.`;
      site.report({ severity: "error", code: "missing-file", message, suggestion });
    } else {
      const folder = pattern.slice(0, pattern.lastIndexOf("/") + 1);
      const missing = this.#missing.get(folder) ?? [];
      this.#missing.set(folder, missing);
      missing.push({ site, written: pattern });
    }
    return [];
  }

  /** Many files in one absent folder are one mistake. */
  reportMissing(): void {
    const { host } = this.context.workspace;
    for (const [folder, missing] of this.#missing) {
      const found = this.#locate(folder || ".", "folder", this.#all);
      if (!found && missing.length > 3) {
        const message = `There is no folder \`${folder}\`, where ${missing.length} task files are listed.${importHint(folder)}`;
        missing[0]?.site.error("missing-file", message);
        continue;
      }
      const listed = found ? host.glob("*", found) : [];
      const present = missing.length * listed.length > 100_000 ? [] : listed;
      for (const { site, written } of missing) {
        const { suggestion } = withSuggestion("", written.slice(folder.length), present, []);
        const meant = suggestion === undefined ? [] : [folder + suggestion];
        const sentence = `There is no task file \`${written}\` in the spec's folder, above it or in the working directory.`;
        site.report({ severity: "error", code: "missing-file", ...withSuggestion(sentence, written, meant, []) });
      }
    }
  }

  #locate(written: string, kind: "file" | "folder", folders: readonly string[]): string | undefined {
    const { host } = this.context.workspace;
    const other = written.startsWith(UNIVERSE_PREFIX)
      ? written.slice(UNIVERSE_PREFIX.length)
      : UNIVERSE_PREFIX + written;
    for (const spelling of [written, other]) {
      const parent = spelling.slice(0, spelling.lastIndexOf("/") + 1);
      const folder = folders.find(
        (one) => this.#holds(one, parent) && host.kindOf(host.resolve(one, spelling)) === kind,
      );
      if (folder) return host.resolve(folder, spelling);
    }
    return undefined;
  }

  /** Asked once for each folder, since thousands of listed files share a few. */
  #holds(folder: string, parent: string): boolean {
    const { host } = this.context.workspace;
    const key = `${folder}\0${parent}`;
    const holds = this.#parents.get(key) ?? host.kindOf(host.resolve(folder, parent)) === "folder";
    this.#parents.set(key, holds);
    return holds;
  }

  #match(site: Site, pattern: string): TaskPath[] {
    const { host } = this.context.workspace;
    for (const folder of this.#near) {
      const matches = host
        .glob(pattern, folder)
        .map((id) => ({ id, path: host.resolve(folder, id) }))
        .filter(({ path }) => formatOf(path) !== "text" && path !== site.document.file.path);
      if (matches.length > 0) return matches;
    }
    site.error(
      "empty-glob",
      `\`${pattern}\` matches no JSON, JSON Lines or YAML file in the spec's folder or the working directory.${importHint(pattern)}`,
    );
    return [];
  }
}
