import { readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";

import { type FileHost, type ReadFailure, tooLargeMessage } from "@alidade/dsl/spec";
import picomatch from "picomatch";
import { globSync, isDynamicPattern } from "tinyglobby";

import { messageOf } from "../errors.js";

const utf8 = new TextDecoder("utf-8", { fatal: true });

type Disk = Pick<FileHost, "kindOf" | "read" | "glob">;

const NO_SUCH_FILE: ReadFailure = { code: "missing-file", message: "There is no such file." };
const REAL_DISK: Disk = { kindOf: kindOnDisk, read: readText, glob: globOnDisk };
const EMPTY_DISK: Disk = { kindOf: () => undefined, read: () => NO_SUCH_FILE, glob: () => [] };

/** The disk, under an overlay. Reads are synchronous: for thousands of small files that is several times faster. */
export function createFileHost(
  cwd: string,
  overlay: ReadonlyMap<string, string> = new Map(),
  overlayOnly = false,
): FileHost {
  const disk = overlayOnly ? EMPTY_DISK : REAL_DISK;
  const holdsOverlay = (folder: string): boolean => [...overlay.keys()].some((path) => path.startsWith(folder + sep));
  const globInOverlay = (pattern: string, folder: string): string[] => {
    const paths = [...overlay.keys()].map((path) => relative(folder, path).replaceAll(sep, "/"));
    const matches = picomatch(pattern);
    return paths.filter((path) => matches(path));
  };
  return {
    cwd,
    resolve: (folder, path) => resolve(folder, path),
    folderOf: dirname,
    nameOf(path) {
      const inside = relative(cwd, path);
      return inside.startsWith(`..${sep}`) || isAbsolute(inside) ? path : inside.replaceAll(sep, "/") || ".";
    },
    kindOf: (path) => (overlay.has(path) ? "file" : (disk.kindOf(path) ?? (holdsOverlay(path) ? "folder" : undefined))),
    read: (path, maxBytes) => overlay.get(path) ?? disk.read(path, maxBytes),
    isGlob: (pattern) => /[*?[{]/.test(pattern) && isDynamicPattern(pattern),
    glob: (pattern, folder) => [...new Set([...disk.glob(pattern, folder), ...globInOverlay(pattern, folder)])].sort(),
  };
}

function globOnDisk(pattern: string, cwd: string): string[] {
  const ignore = pattern.includes("node_modules") ? [] : ["**/node_modules/**"];
  try {
    return globSync(pattern, { cwd, ignore, absolute: isAbsolute(pattern), expandDirectories: false });
  } catch {
    return [];
  }
}

export function kindOnDisk(path: string): "file" | "folder" | undefined {
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    return found && (found.isDirectory() ? "folder" : "file");
  } catch {
    return undefined;
  }
}

function readText(path: string, maxBytes: number): string | ReadFailure {
  try {
    const found = statSync(path);
    if (found.size > maxBytes) return { code: "file-too-large", message: tooLargeMessage(maxBytes) };
    if (found.isDirectory()) return { code: "unreadable-file", message: "This is a folder, and a file is needed." };
    if (found.isCharacterDevice())
      return { code: "unreadable-file", message: "This is a device, and a file is needed." };
    return utf8.decode(readFileSync(path));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return NO_SUCH_FILE;
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") {
      return { code: "not-utf8", message: "This file is not UTF-8 text. Save it with the UTF-8 encoding." };
    }
    return { code: "unreadable-file", message: `This file cannot be read: ${messageOf(error)}` };
  }
}
