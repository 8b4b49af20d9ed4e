import { join, resolve } from "node:path";

import type { Network } from "../shared/http.js";
import type { Columns } from "./columns.js";
import { download, type Download } from "./download.js";
import { readTable } from "./read-table.js";
import type { Table } from "./row.js";

/** A text file must fit in one string. */
const MOST_PUBLISHED_MEGABYTES = 500;

export interface ImportOptions {
  /** `browsecomp`, `gaia`, `hle`, or the path of a file of questions and answers. */
  source: string;
  /** A saved copy of the data set's file, in place of a download. */
  file?: string | undefined;
  /** A new folder for a data set, or a new `.jsonl` file for your own questions. */
  out?: string | undefined;
  /** The servers that each task uses in place of the agent's. */
  servers?: readonly string[] | undefined;
  encoding?: string | undefined;
  /** GAIA: every question, with its attachment. */
  all?: boolean | undefined;
  /** GAIA: a file whose `task_id`s choose the questions. */
  ids?: string | undefined;
  /** Your own file: the names of its columns. */
  question?: string | undefined;
  answer?: string | undefined;
  category?: string | undefined;
  /** Your own file: compares text, in place of asking a judge. */
  exact?: boolean | undefined;
}

export interface ImportContext extends Network {
  cwd: string;
  onDownload?(url: string): void;
}

/** Questions that have no task, for one reason. */
export interface LeftOut {
  reason: string;
  ids: string[];
}

export interface ImportResult {
  tasks: number;
  /** What to put in a benchmark's `tasks`. */
  pattern: string;
  leftOut: LeftOut[];
  notes: string[];
}

/** One import of a data set: its options, and the files that it reads and downloads. */
export class Job {
  #downloads = 0;

  constructor(
    readonly options: ImportOptions,
    readonly context: ImportContext,
    /** The absolute path at which the tasks will stand. */
    readonly destination: string,
    private readonly scratch: string,
  ) {}

  /** The path of a temporary copy. */
  async download(published: Download): Promise<string> {
    const path = join(this.scratch, `download-${++this.#downloads}`);
    this.context.onDownload?.(published.url);
    await download(this.context, published, path);
    return path;
  }

  /** The rows of the user's copy, or else of the published file. */
  async read(copy: string | undefined, published: Download, columns: Columns): Promise<Table> {
    const file =
      copy === undefined
        ? { name: published.url, path: await this.download(published) }
        : { name: copy, path: resolve(this.context.cwd, copy), encoding: this.options.encoding };
    return readTable(file, columns, MOST_PUBLISHED_MEGABYTES);
  }
}
