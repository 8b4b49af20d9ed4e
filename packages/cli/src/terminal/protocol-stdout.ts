import { Console } from "node:console";

/** Where stdout carries a protocol, a plugin's `console.log` would corrupt it. */
export function keepConsoleOffStdout(): void {
  Object.assign(console, new Console(process.stderr));
}
