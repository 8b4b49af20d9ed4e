import type { Diagnostic, Location, Problem } from "../../diagnostic.js";
import type { FileHost } from "./file-host.js";
import { LIMITS } from "./limits.js";
import { FILE_START, formatOf, SourceFile } from "./source-file.js";

/** The files that one compilation has opened, and what it has found in them. */
export class Workspace {
  /** Text by file name. */
  readonly sources = new Map<string, string>();
  /** The absolute path of every file that it tried to open. */
  readonly paths = new Set<string>();
  /** Counts repeats too, so that a step can tell whether it met an error. */
  errorCount = 0;
  readonly #diagnostics = new Map<string, Diagnostic>();

  constructor(readonly host: FileHost) {}

  /** Each once, by file in the order of opening, then by position. */
  get diagnostics(): Diagnostic[] {
    const order = new Map([...this.sources.keys()].map((name, index) => [name, index]));
    const rank = ({ file }: Diagnostic): number => order.get(file) ?? order.size;
    return [...this.#diagnostics.values()].sort((a, b) => rank(a) - rank(b) || a.line - b.line || a.column - b.column);
  }

  /** Nothing more will be reported, so there is no need to read on. */
  get isFull(): boolean {
    return this.errorCount > LIMITS.errors;
  }

  report(problem: Problem, location: Location): void {
    const { severity, code, message, suggestion } = problem;
    const { file, line, column, endLine, endColumn } = location;
    const diagnostic = { severity, code, message, file, line, column, endLine, endColumn };
    if (severity === "error") this.errorCount++;
    if (this.errorCount === LIMITS.errors + 1 && severity === "error") {
      const overflow = {
        ...diagnostic,
        code: "too-many-errors",
        message: `Checking stops here, after ${LIMITS.errors} errors.`,
      };
      this.#diagnostics.set(keyOf(overflow), overflow);
    }
    if (this.isFull) return;
    this.#diagnostics.set(keyOf(diagnostic), suggestion === undefined ? diagnostic : { ...diagnostic, suggestion });
  }

  add(path: string, text: string): SourceFile {
    const file = new SourceFile(path, this.host.nameOf(path), text.replace(/^\uFEFF/, ""), this);
    this.paths.add(path);
    this.sources.set(file.name, file.text);
    return file;
  }

  /** Reports why, when the file cannot be read. */
  open(path: string, format = formatOf(path)): SourceFile | undefined {
    const text = this.host.read(path, format === "yaml" ? LIMITS.yamlBytes : LIMITS.fileBytes);
    if (typeof text === "string") return this.add(path, text);
    this.paths.add(path);
    new SourceFile(path, this.host.nameOf(path), "", this).error(FILE_START, text.code, text.message);
    return undefined;
  }
}

/** Equal for two reports of one mistake. */
export function keyOf({ file, line, column, code, message }: Diagnostic): string {
  return `${file}:${line}:${column} ${code} ${message}`;
}
