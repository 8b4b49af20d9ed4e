import { isAlidadeError, messageOf } from "@alidade/core";
import { type Diagnostic, isDiagnosticError, startOf } from "@alidade/dsl";
import { CommanderError } from "commander";

import { ExitStatus } from "./exit-status.js";
import { describeDiagnostics, tallyDiagnostics } from "./terminal/diagnostics.js";
import { paragraph, sections } from "./terminal/layout.js";
import { note, printJson, screenOf } from "./terminal/output.js";
import { printable } from "./terminal/text.js";

/** Where a mistake stands when it is in no file. */
const COMMAND_LINE = startOf("<command line>");

interface Failure {
  status: number;
  code: string;
  message: string;
  diagnostics?: readonly Diagnostic[];
}

/** Prints whatever ended a command, and sets the exit status. */
export function reportFailure(error: unknown, asJson: boolean): void {
  const { status, code, message, diagnostics } = classify(error);
  process.exitCode = status;
  const screen = screenOf(process.stderr);
  if (asJson) {
    const unplaced = status === ExitStatus.invalidInput ? [{ severity: "error", code, message, ...COMMAND_LINE }] : [];
    printJson({ error: { code, message }, diagnostics: diagnostics ?? unplaced });
  }
  if (isDiagnosticError(error)) {
    note(sections(describeDiagnostics(error.diagnostics, error.sources, screen), message));
  } else if (!(error instanceof CommanderError)) {
    printError(message);
    // Only a bug gets a stack trace.
    if (code === "internal" && error instanceof Error) note(screen.paint.dim(printable(error.stack ?? "")));
  }
}

export function printError(message: string): void {
  const screen = screenOf(process.stderr);
  note(paragraph(`${screen.paint.bold(screen.paint.red("error"))}: ${printable(message)}`, screen));
}

function classify(error: unknown): Failure {
  const message = messageOf(error);
  if (isDiagnosticError(error)) {
    const { diagnostics } = error;
    const tally = `Found ${tallyDiagnostics(diagnostics)}.`;
    return { status: ExitStatus.invalidInput, code: "invalid-input", message: tally, diagnostics };
  }
  if (error instanceof CommanderError) {
    const mistake = error.code === "commander.help" ? "Name a command." : message.replace(/^error: /, "");
    return { status: ExitStatus.invalidInput, code: "usage", message: mistake };
  }
  if (process.exitCode === ExitStatus.interrupted) {
    return { status: ExitStatus.interrupted, code: "interrupted", message: "Interrupted." };
  }
  if (isAlidadeError(error)) {
    return { status: error.invalidInput ? ExitStatus.invalidInput : ExitStatus.errored, code: error.code, message };
  }
  const isSystemError = error instanceof Error && "syscall" in error;
  return { status: ExitStatus.errored, code: isSystemError ? "system" : "internal", message };
}
