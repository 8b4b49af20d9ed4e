import { type CheckContext, defineOp, type Op, z } from "@alidade/core";
import { preview } from "@alidade/dsl";

import { PASSED, wrong } from "../shared/answers.js";
import { outage } from "../shared/http.js";
import { fullName, GITHUB } from "./api.js";
import { fileName, needsRepository } from "./operands.js";
import { type FileName, readFile } from "./reads.js";
import { requireBranches } from "./repository-ops.js";

export const describeFile = (file: FileName): string =>
  `${file.path} in ${fullName(file)}${file.branch && ` on ${file.branch}`}`;

export async function requireFile(context: CheckContext, file: FileName): Promise<string> {
  return (await readFile(context, file)) || wrong(`${describeFile(file)} is missing or empty.`);
}

export async function requireInFile(context: CheckContext, file: FileName, parts: readonly string[]): Promise<void> {
  const text = await requireFile(context, file);
  const missing = parts.find((part) => !text.includes(part));
  if (missing !== undefined) wrong(`${describeFile(file)} does not contain ${preview(missing)}.`);
}

async function readOriginal(context: CheckContext, file: FileName): Promise<string> {
  const text = await readFile(context, file);
  if (text) return text;
  throw outage(GITHUB, `has no ${describeFile(file)}, which the check compares with.`, { retryable: false });
}

function firstDifference(actual: string, expected: string): string {
  const [got, wanted] = [actual.split("\n"), expected.split("\n")];
  const index = wanted.findIndex((line, at) => line !== got[at]);
  if (index < 0) return `goes on past line ${wanted.length}`;
  if (index >= got.length) return `ends at line ${got.length}, before ${preview(wanted[index])}`;
  return `has ${preview(got[index])} on line ${index + 1}, in place of ${preview(wanted[index])}`;
}

const checkFileContent = defineOp({
  name: "github.check_file_content",
  description: "The file equals the text in `value`, or the file that `value` names, apart from space at either end.",
  expected: z.union([z.string().min(1), fileName]),
  args: fileName,
  needs: needsRepository,
  async run(_, context) {
    const { args, expected } = context;
    const actual = (await requireFile(context, args)).trim();
    const wanted = (typeof expected === "string" ? expected : await readOriginal(context, expected)).trim();
    return actual === wanted ? PASSED : wrong(`${describeFile(args)} ${firstDifference(actual, wanted)}.`);
  },
});

const fileContentInclude = defineOp({
  name: "github.file_content_include",
  description: "The file contains the text, or every one of the texts, in `value`.",
  expected: z.union([z.string(), z.array(z.string())]).nullable(),
  args: fileName,
  needs: needsRepository,
  async run(_, context) {
    await requireInFile(context, context.args, [context.expected ?? []].flat());
    return PASSED;
  },
});

const checkFileExist = defineOp({
  name: "github.check_file_exist",
  description: "The file exists and is not empty.",
  args: fileName,
  needs: needsRepository,
  async run(_, context) {
    await requireFile(context, context.args);
    return PASSED;
  },
});

const checkFileNotExist = defineOp({
  name: "github.check_file_not_exist",
  description: "The repository and its branch exist, and the file does not.",
  args: fileName,
  needs: needsRepository,
  async run(_, context) {
    const { args } = context;
    await requireBranches(context, args, args.branch ? [args.branch] : []);
    return (await readFile(context, args)) === null ? PASSED : wrong(`${describeFile(args)} exists.`);
  },
});

export const fileOps: readonly Op[] = [checkFileContent, fileContentInclude, checkFileExist, checkFileNotExist];
