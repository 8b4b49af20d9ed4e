import type { Range } from "../../diagnostic.js";
import type { Cursor } from "../../index.js";
import { isRecord } from "../../value.js";
import { Site } from "../source/site.js";
import { FILE_START } from "../source/source-file.js";
import { Workspace } from "../source/workspace.js";
import { parseTaskDocuments } from "../tasks/task-file.js";
import { TaskFinder } from "../tasks/task-paths.js";
import { type EditedFile, findDefinition, pipelineWord, type Place, placeAt } from "./place.js";

export interface Target {
  /** Absolute. */
  path: string;
  location: ReturnType<Site["locate"]>;
}

/** Where the name, path or answer key at `offset` is defined. A glob has several targets. */
export function locateDefinition(edited: EditedFile, offset: number): Target[] {
  const place = placeAt(edited, offset);
  if (!place || place.role === "key") return [];
  const targetOf = (site: Site, part?: "key"): Target => ({
    path: site.document.file.path,
    location: site.locate(part),
  });
  const definition = findDefinition(edited, place);
  if (definition) return [targetOf(definition.site)];

  // A workspace of its own, so that looking reports nothing.
  const file = new Workspace(edited.file.workspace.host).add(edited.file.path, edited.file.text);
  const holds = ({ start, end }: Range): boolean => start <= offset && offset <= end;
  const document = parseTaskDocuments(file).find(({ range }) => holds(range));
  if (!document) return [];
  const root = Site.of(document);
  if (place.pipeline) return answerKeys(root, place, place.pipeline).map((site) => targetOf(site, "key"));
  return filesNamed(root.below(place.path), place).map((path) => ({ path, location: file.locate(FILE_START) }));
}

/** A type does not know where it was written, so its record is found again by its keys. */
function answerKeys(root: Site, place: Place, cursor: Cursor): Site[] {
  const { input, argumentOf } = cursor;
  if (!place.taskPath || argumentOf !== "get" || input.kind !== "record") return [];
  const key = pipelineWord(place, cursor);
  const search = (site: Site): Site[] => {
    const { value } = site;
    if (Array.isArray(value)) return site.items.flatMap(search);
    if (!isRecord(value)) return [];
    const keys = Object.keys(value);
    const isMatch = keys.includes(key) && keys.every((one) => Object.hasOwn(input.fields, one));
    return isMatch ? [site.at(key)] : keys.flatMap((one) => search(site.at(one)));
  };
  const task = root.below(place.taskPath);
  return [...search(task.at("output_schema")), ...search(task.at("output_format"))].slice(0, 1);
}

function filesNamed(site: Site, place: Place): string[] {
  const { path, workspace } = site.document.file;
  const { host } = workspace;
  const directory = host.folderOf(path);
  const written = place.before + place.after;
  const [top, key, , below] = place.path;
  if (top === "spec" && key === "tasks" && below === undefined) {
    return new TaskFinder({ workspace, directory }).find(site, written).map((found) => found.path);
  }
  const paths = [directory, host.cwd].map((folder) => host.resolve(folder, written));
  return paths.filter((one) => host.kindOf(one) === "file").slice(0, 1);
}
