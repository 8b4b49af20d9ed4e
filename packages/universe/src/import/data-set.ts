import type { ImportOptions, Job, LeftOut } from "./job.js";

export interface Question {
  question: string;
  answer: string;
  category: string;
  id?: string;
  /** Entries for `mcp_servers`, besides the usual ones. */
  servers?: { name: string; permissions: object[] }[];
}

export interface Selection {
  /** Task files are named `<stem>_0001.json`, as MCP-Universe's specs list them. */
  stem: string;
  questions: Question[];
  leftOut?: LeftOut[];
  notes: string[];
  /** The path to copy from, by path in the new folder. */
  files?: ReadonlyMap<string, string>;
}

export interface DataSet {
  /** Its folder under `deepresearch/`. */
  folder(options: ImportOptions): string;
  select(job: Job): Promise<Selection>;
}
