import { isRecord } from "@alidade/dsl";
import { type FileHost, formatOf, LIMITS, parseTaskDocuments, Workspace } from "@alidade/dsl/spec";

// These read the text, so that a file with a syntax error is still recognised.
const SPEC_KIND = /^[{ ]*["']?kind["']?: *["']?(llm|server|agent|workflow|benchmark|wrapper|plugins|collection)\b/im;
const SPEC_KEY = /\bspec["']? *:/;
const TASK_KEY = /\b(evaluators?|output_format|mcp_servers)["']? *:/;
const TASK_CONTENT = /\b(question|func)["']? *:/;

/** A file that was named outright is a spec unless it is plainly tasks; one found in a folder must plainly be a spec. */
export function isSpec(path: string, isNamed: boolean, host: FileHost): boolean {
  const format = formatOf(path);
  if (format === "json-lines" || (format === "json" && !isNamed)) return false;
  const text = host.read(path, LIMITS.yamlBytes);
  if (typeof text !== "string") return format !== "json" && (isNamed || text.code === "not-utf8");
  if (SPEC_KIND.test(text) && SPEC_KEY.test(text)) return true;
  if (format === "json") return false;
  // Kubernetes has `kind` and `spec` too, with `apiVersion` beside them.
  if (/^kind:/m.test(text) && /^spec:/m.test(text) && !/^apiVersion:/m.test(text)) return true;
  return isNamed && !TASK_CONTENT.test(text);
}

/** Results and recordings hold tasks too, but further down, so a file that parses is judged by its own keys. */
export function isTaskFile(path: string, host: FileHost): boolean {
  const text = host.read(path, LIMITS.fileBytes);
  if (typeof text !== "string" || !TASK_KEY.test(text) || !TASK_CONTENT.test(text)) return false;
  const documents = parseTaskDocuments(new Workspace(host).add(path, text));
  const isTask = (value: unknown): boolean =>
    isRecord(value) && Object.keys(value).some((key) => TASK_KEY.test(`${key}:`));
  return documents.length === 0 || documents.some(({ value }) => [value].flat().some(isTask));
}
