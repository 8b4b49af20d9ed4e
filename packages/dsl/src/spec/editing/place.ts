import { coreFunctions, type Cursor, inspectPipeline } from "../../index.js";
import type { FunctionDefinition } from "../../pipeline/signatures.js";
import { isRecord } from "../../value.js";
import type { Catalog } from "../catalog.js";
import type { Definition } from "../context.js";
import { specSchema, taskSchema } from "../editor-schemas.js";
import type { ReferenceKind } from "../markers.js";
import type { SourceFile } from "../source/source-file.js";
import { typeOfAnswer } from "../tasks/checks.js";
import type { Shape } from "../values/shape.js";
import { cursorAt, type DocumentCursor } from "./cursor.js";
import { shapesAt, valueAt } from "./expectation.js";

/** A file in an editor, with what its spec provides. */
export interface EditedFile {
  file: SourceFile;
  /** Absent while nothing shows it to be one of ours. */
  role: "spec" | "tasks" | undefined;
  catalog: Catalog;
  definitions: readonly Definition[];
}

/** A cursor, with what the schemas expect there. */
export interface Place extends DocumentCursor {
  /** For the value at `path`, or at `key` below it. */
  shapes(key?: string): Shape[];
  /** Set where the name of another document goes. */
  refersTo: ReferenceKind | undefined;
  /** Set inside a pipeline. */
  pipeline: Cursor | undefined;
  /** The way to the task, inside a check's pipeline. */
  taskPath: DocumentCursor["path"] | undefined;
  functions: readonly FunctionDefinition[];
}

export function placeAt(edited: EditedFile, offset: number): Place | undefined {
  const cursor = cursorAt(edited.file, offset);
  if (!cursor) return undefined;
  const { root, path, role, before } = cursor;
  const schema = schemasOf(edited, root);
  const shapes = (key?: string): Shape[] =>
    schema.flatMap((one) => shapesAt(one, root, key === undefined ? path : [...path, key]));
  const marked = role === "key" ? [] : shapes();

  const taskPath = path.at(-1) === "func" && path.at(-3) === "evaluators" ? path.slice(0, -3) : undefined;
  const task = taskPath && valueAt(root, taskPath);
  const declared = valueAt(task, ["output_schema"]);
  const input = taskPath && typeOfAnswer(valueAt(task, ["output_format"]), isRecord(declared) ? declared : undefined);
  const { functions } = edited.catalog;
  const isPipeline = marked.some((shape) => shape["x-pipeline"]);
  return {
    ...cursor,
    shapes,
    refersTo: marked.find((shape) => shape["x-reference"])?.["x-reference"],
    pipeline: isPipeline ? inspectPipeline(before, before.length, { input, functions }) : undefined,
    taskPath,
    functions: [...coreFunctions, ...functions],
  };
}

/** A file too short to have a role goes by its first keys, so that a new one can be typed from its first word. */
function schemasOf({ role, catalog, file }: EditedFile, root: unknown): Shape[] {
  const has = (key: string): boolean => valueAt(root, [key]) !== undefined;
  const isBlank = !role && /^\s*\w*\s*$/.test(file.text);
  const isSpec = role ? role === "spec" : isBlank || (has("kind") && !has("apiVersion"));
  const isTasks = role ? role === "tasks" : isBlank || has("question");
  return [...(isSpec ? [specSchema(catalog)] : []), ...(isTasks ? [taskSchema(catalog)] : [])];
}

/** The whole of the step's name, or of the key in `get(…)`, that the cursor touches in a pipeline. */
export function pipelineWord({ before, after }: Place, { typed, argumentOf }: Cursor): string {
  const rest = (argumentOf ? /^[^)]*/ : /^[\w.]*/).exec(after)![0];
  return (before.slice(typed.start) + rest).trim().replace(/^(["'])(.*)\1$/, "$2");
}

export function findDefinition(
  { definitions }: EditedFile,
  { refersTo, before, after }: Place,
): Definition | undefined {
  return definitions.find(({ kind, name }) => kind === refersTo && name === before + after);
}
