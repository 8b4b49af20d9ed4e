import { hashOf, hashOfJson } from "../hash.js";
import { mapStrings, type Redactor } from "../journal/redactor.js";

/** Folders that differ from one machine or run to the next. */
export interface Places {
  project: string;
  trial?: string;
}

function replaceFolder(text: string, folder: string | undefined, placeholder: string): string {
  if (!folder || folder.length < 2 || !text.includes(folder)) return text;
  return text.replaceAll(folder, (found, offset: number) => {
    // Not inside a longer path or word. An escape such as `\n` before it is no word.
    const isContinued = /[\w-]/.test(text.charAt(offset + found.length));
    const isPreceded = /[\w.-]/.test(text.charAt(offset - 1)) && text.charAt(offset - 2) !== "\\";
    return isContinued || isPreceded ? found : placeholder;
  });
}

export function hidePlaces(text: string, { project, trial }: Places): string {
  return replaceFolder(replaceFolder(text, trial, "[path:trial]"), project, "[path:project]");
}

export function restorePlaces(text: string, { project, trial = "" }: Places): string {
  if (!text.includes("[path:")) return text;
  return text.replaceAll("[path:trial]", () => trial).replaceAll("[path:project]", () => project);
}

/** Hashes requests after redaction, with folders hidden, so that a key is the same on every machine. */
export class Keys {
  constructor(
    private readonly redactor: Redactor,
    private readonly places: Places,
  ) {}

  readonly portableText = (text: string): string => this.redactor.text(hidePlaces(text, this.places));

  of(value: unknown): string {
    return hashOfJson(mapStrings(value, this.portableText));
  }

  /** Extends the hash of a conversation by one of our own records. */
  chain(before: string, record: unknown): string {
    return hashOf(before + JSON.stringify(mapStrings(record, this.portableText, false)));
  }
}
