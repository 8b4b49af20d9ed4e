import { match } from "node:assert/strict";
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { createProtocolConnection } from "vscode-languageserver/node";

import { numbered } from "../../test/support/spec.js";
import { alidadeJob } from "../suite/measure.js";
import type { Scenario } from "./scenario.js";

const EDITS = 10;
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

/** An agent and a task take ten lines each. */
const SPECS: Record<string, (lines: number) => string> = {
  agents: (lines) => HEAD + numbered(lines / 10, agent).join(""),
  tasks: (lines) => `${HEAD}---\nkind: benchmark\nspec:\n  tasks:\n${numbered(lines / 10, task).join("")}`,
};

/** After each edit, waits for a completion, a hover and the diagnostics. */
async function edit(text: string, child: ChildProcessWithoutNullStreams, folder: string): Promise<string> {
  const connection = createProtocolConnection(child.stdout, child.stdin);
  connection.listen();
  await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });
  const textDocument = { uri: pathToFileURL(join(folder, "spec.yaml")).href, version: 0 };
  await connection.sendNotification("textDocument/didOpen", {
    textDocument: { ...textDocument, languageId: "yaml", text: "" },
  });
  const lines = text.trimEnd().split("\n");
  const position = { line: lines.length - 1, character: lines.at(-1)!.length - 2 };
  while (textDocument.version++ < EDITS) {
    const published = new Promise((resolve) => connection.onNotification("textDocument/publishDiagnostics", resolve));
    await connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    for (const request of ["completion", "hover"]) {
      match(
        JSON.stringify(await connection.sendRequest(`textDocument/${request}`, { textDocument, position })),
        /model|city|get/,
      );
    }
    await published;
  }
  await connection.sendRequest("shutdown");
  await connection.sendNotification("exit");
  return "";
}

export const languageServerScenarios = Object.entries(SPECS).map(([holds, write]): Scenario => ({
  size: 1000,
  unit: "lines",
  at: (lines) => ({
    files: {},
    cases: [
      {
        name: `Language server, ${EDITS} edits among ${holds}`,
        job: { ...alidadeJob("lsp"), drive: (child, folder) => edit(write(lines), child, folder) },
      },
    ],
  }),
}));
