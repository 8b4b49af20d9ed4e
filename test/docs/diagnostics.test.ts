import { readFileSync } from "node:fs";

import { globSync } from "tinyglobby";
import ts from "typescript";
import { expect, it } from "vitest";

import { repositoryPath } from "#test/command.js";

const REPORTERS = /(^|\.)#?(error|warn|report|mistake|mistakeAt|refuse|findMismatch)$/;

/** Whether a string is the code of a diagnostic. In the compiler's own folders, every `code` and refusal is one. */
function isCode({ parent }, isCompiler) {
  if (ts.isConditionalExpression(parent)) return isCode(parent, isCompiler);
  if (ts.isPropertyAssignment(parent)) {
    const isProblem = parent.parent.properties.some(({ name }) => name?.text === "severity");
    return parent.name.text === "code" && (isCompiler || isProblem);
  }
  if (!ts.isCallExpression(parent) && !ts.isNewExpression(parent)) return false;
  const callee = parent.expression.getText();
  // Outside the compiler, a bare `refuse` throws about the command line.
  return (REPORTERS.test(callee) && callee !== "refuse") || (isCompiler && /^(refusal|AlidadeError)$/.test(callee));
}

it("docs/diagnostics.md lists every code, and no other", () => {
  const strings = new Set();
  const codes = new Set();
  for (const path of globSync("packages/{dsl,core,plugins,universe}/src/**/*.ts", { cwd: repositoryPath() })) {
    const isCompiler = /^packages\/(dsl|core\/src\/(loading|plugin))\//.test(path);
    const visit = (node) => {
      if (ts.isStringLiteral(node)) {
        strings.add(node.text);
        if (/^[a-z]+(-[a-z\d]+)+$/.test(node.text) && isCode(node, isCompiler)) codes.add(node.text);
      }
      node.forEachChild(visit);
    };
    visit(ts.createSourceFile(path, readFileSync(repositoryPath(path), "utf8"), ts.ScriptTarget.Latest, true));
  }
  const listed = readFileSync(repositoryPath("docs/diagnostics.md"), "utf8").match(/(?<=^\| `)[a-z\d-]+(?=`)/gm);
  expect(codes.size).toBeGreaterThan(60);
  expect([...codes].filter((code) => !listed.includes(code))).toEqual([]);
  expect(listed.filter((code) => !strings.has(code))).toEqual([]);
});
