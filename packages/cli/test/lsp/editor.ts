import { spawn } from "node:child_process";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { createProtocolConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";

import { ALIDADE } from "#test/command.js";

/** The client side of the protocol, on the built command. In a text, `‸` marks the cursor. */
export async function startEditor(cwd, args = []) {
  const child = spawn(process.execPath, [ALIDADE, "lsp", "--stdio", ...args], { cwd, env: {} });
  const status = new Promise((resolve) => child.on("close", resolve));
  const connection = createProtocolConnection(child.stdout, child.stdin);
  const logged = [];
  const waiting = new Set();
  connection.onNotification("window/logMessage", ({ message }) => logged.push(message));
  connection.onNotification("textDocument/publishDiagnostics", (published) => waiting.forEach((see) => see(published)));
  connection.listen();
  const uriOf = (name) => pathToFileURL(join(cwd, name)).href;
  const workspaceFolders = [{ uri: uriOf(""), name: "project" }];
  await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {}, workspaceFolders });
  await connection.sendNotification("initialized", {});

  const documents = new Map();
  let version = 0;
  function type(name, marked) {
    const uri = uriOf(name);
    const text = marked.replace("‸", "");
    const isOpen = documents.has(name);
    documents.set(name, TextDocument.create(uri, "", ++version, text));
    void connection.sendNotification(`textDocument/${isOpen ? "didChange" : "didOpen"}`, {
      textDocument: { uri, version, ...(!isOpen && { languageId: "yaml", text }) },
      ...(isOpen && { contentChanges: [{ text }] }),
    });
    const position = documents.get(name).positionAt(marked.indexOf("‸"));
    return { textDocument: { uri }, position, range: { start: position, end: position }, context: { diagnostics: [] } };
  }
  const request = (method, name, marked) => connection.sendRequest(`textDocument/${method}`, type(name, marked));

  /** The next diagnostics for the file's present text. */
  const published = (name) =>
    new Promise((resolve) => {
      waiting.add(function see({ uri, version, diagnostics }) {
        if (uri !== uriOf(name) || version !== documents.get(name)?.version) return;
        waiting.delete(see);
        resolve(diagnostics);
      });
    });
  const marks = async (name) =>
    (await published(name)).map(({ code, range }) => `${code}: ${documents.get(name).getText(range)}`);

  return {
    logged,
    request,
    published,
    marks,
    /** Each diagnostic as its code and the text that it marks. */
    check: (name, text) => (type(name, text), marks(name)),
    labels: async (name, marked) => (await request("completion", name, marked)).map(({ label }) => label),
    async accept(name, marked, label) {
      const item = (await request("completion", name, marked)).find((one) => one.label === label);
      return item && TextDocument.applyEdits(documents.get(name), [item.textEdit]);
    },
    async fix(name, marked) {
      const [action] = await request("codeAction", name, marked);
      return TextDocument.applyEdits(documents.get(name), action.edit.changes[uriOf(name)]);
    },
    hover: async (name, marked) => (await request("hover", name, marked))?.contents.value,
    definition: async (name, marked) =>
      (await request("definition", name, marked)).map(
        ({ uri, range: { start } }) => `${relative(cwd, fileURLToPath(uri))}:${start.line + 1}:${start.character + 1}`,
      ),
    close(name) {
      documents.delete(name);
      void connection.sendNotification("textDocument/didClose", { textDocument: { uri: uriOf(name) } });
    },
    async stop() {
      await connection.sendRequest("shutdown");
      await connection.sendNotification("exit");
      return status;
    },
  };
}
