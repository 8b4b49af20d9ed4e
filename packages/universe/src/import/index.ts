import { existsSync } from "node:fs";
import { resolve } from "node:path";

import { invalidInput } from "@alidade/core";
import { closest } from "@alidade/dsl";

import { browsecomp } from "./browsecomp.js";
import type { DataSet } from "./data-set.js";
import { gaia } from "./gaia.js";
import { hle } from "./hle.js";
import { importDataSet } from "./import-data-set.js";
import { importQuestions } from "./import-questions.js";
import type { ImportContext, ImportOptions, ImportResult } from "./job.js";

export type { ImportContext, ImportOptions, ImportResult, LeftOut } from "./job.js";

const DATA_SETS = new Map<string, DataSet>(Object.entries({ browsecomp, gaia, hle }));

function refuseOptions(options: ImportOptions, names: readonly (keyof ImportOptions)[], owner: string): void {
  const given = names.find((name) => options[name] !== undefined);
  if (given) throw invalidInput("invalid-option", `--${given} applies only to ${owner}.`);
}

/** Makes tasks from a data set or a file. It writes all of them or none, and replaces nothing. */
export async function importTasks(options: ImportOptions, context: ImportContext): Promise<ImportResult> {
  const { source, file } = options;
  const dataSet = DATA_SETS.get(source.toLowerCase());
  if (dataSet !== gaia) refuseOptions(options, ["all", "ids"], "gaia");
  if (dataSet) {
    refuseOptions(options, ["question", "answer", "category", "exact"], "your own files");
    return importDataSet(dataSet, options, context);
  }
  if (!/[./\\]/.test(source) && !existsSync(resolve(context.cwd, source))) {
    const meant = closest(source, [...DATA_SETS.keys()]);
    const hint = meant ? `Did you mean \`${meant}\`?` : `The data sets are ${[...DATA_SETS.keys()].join(", ")}.`;
    throw invalidInput("unknown-data-set", `\`${source}\` is neither a data set nor a file. ${hint}`);
  }
  if (file !== undefined) throw invalidInput("usage", `Import one file at a time: ${source}, then ${file}.`);
  return importQuestions(options, context);
}
