// How long the built language server takes after a key press, by the spec's size. Run with `npx tsx bench/lsp.ts`.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { createProtocolConnection } from "vscode-languageserver/node";

const ROUNDS = 9;
const HEAD = `kind: llm
spec: { name: model, type: openai }
---
kind: agent
spec: { name: first, type: function-call, config: { llm: model } }
`;

const agent = (index: number): string => `---
kind: agent
spec:
  name: agent-${index}
  type: function-call
  config:
    instruction: Answer question ${index}.
    servers:
      - name: calculator
    llm: model
`;

const task = (index: number): string => `    - question: Which city is number ${index}?
      output_format:
        city: <name>
        stops: [<name>]
      evaluators:
        - op: ">="
          value: 2
          func: json -> get(stops) -> len
        - op: "="
          func: json -> get(city)
`;

const times = (lines: number, part: (index: number) => string): string =>
  Array.from({ length: lines / 10 }, (_, index) => part(index)).join("");

const SPECS = {
  agents: (lines: number) => HEAD + times(lines, agent),
  "tasks in place": (lines: number) => `${HEAD}---\nkind: benchmark\nspec:\n  tasks:\n${times(lines, task)}`,
};

const cwd = mkdtempSync(join(tmpdir(), "alidade-bench-"));
const command = fileURLToPath(new URL("../packages/cli/bin/alidade.js", import.meta.url));
const child = spawn(process.execPath, [command, "lsp"], { cwd });
const connection = createProtocolConnection(child.stdout, child.stdin);
connection.listen();
await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });

const textDocument = { uri: pathToFileURL(join(cwd, "spec.yaml")).href, version: 0 };
await connection.sendNotification("textDocument/didOpen", {
  textDocument: { ...textDocument, languageId: "yaml", text: "" },
});

function nextDiagnostics(): Promise<unknown> {
  return new Promise((resolve) => connection.onNotification("textDocument/publishDiagnostics", resolve));
}

/** Each round first changes the text, so that nothing is answered from an earlier analysis. */
async function median(text: string, request?: () => Promise<unknown>): Promise<number> {
  const spans: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    textDocument.version++;
    const [start, published] = [performance.now(), nextDiagnostics()];
    await connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    if (!request) await published;
    else if (!/model|city/.test(JSON.stringify(await request()))) throw new Error("The reply is empty.");
    spans.push(performance.now() - start);
    await published;
  }
  return Math.round(spans.sort((a, b) => a - b)[ROUNDS >> 1]!);
}

const rows = [];
for (const [holds, write] of Object.entries(SPECS)) {
  for (const lines of [1000, 10_000]) {
    const text = write(lines);
    const all = text.trimEnd().split("\n");
    const position = { line: all.length - 1, character: all.at(-1)!.length - 2 };
    const request = (name: string) => () => connection.sendRequest(`textDocument/${name}`, { textDocument, position });
    rows.push({
      holds,
      lines,
      "diagnostics, ms": await median(text),
      "completion, ms": await median(text, request("completion")),
      "hover, ms": await median(text, request("hover")),
    });
  }
}
console.table(rows);
child.kill();
rmSync(cwd, { recursive: true });
