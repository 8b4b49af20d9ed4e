import { type Cursor, formatType, formatUsage } from "../../index.js";
import { fieldOf } from "../../type-relations.js";
import type { Definition } from "../context.js";
import { choicesOf, describeShapes } from "./expectation.js";
import { type EditedFile, findDefinition, pipelineWord, type Place, placeAt } from "./place.js";

/** What an editor shows on hover at `offset`, as Markdown. Empty when there is nothing to say. */
export function describeAt(edited: EditedFile, offset: number): string {
  const place = placeAt(edited, offset);
  if (!place) return "";
  if (place.pipeline) return describeStep(place, place.pipeline);
  const word = place.before + place.after;
  if (place.role === "key") return describeShapes(place.shapes(word));
  const definition = findDefinition(edited, place);
  if (definition) return describeDefinition(definition);
  const preset = place.refersTo === "server" && edited.catalog.servers.find(({ name }) => name === word);
  const named = preset || choicesOf(place.shapes()).find(({ value }) => value === word);
  return named?.description || describeShapes(place.shapes());
}

function describeStep(place: Place, cursor: Cursor): string {
  const word = pipelineWord(place, cursor);
  const field = cursor.argumentOf === "get" && fieldOf(cursor.input, word);
  if (field) return `${code(word)}: ${code(formatType(field))}`;
  const step = place.functions.find(({ name }) => name === (cursor.argumentOf ?? word));
  if (!step) return "";
  const flow = `Here it is given ${cursor.many ? "many values, each " : ""}${code(formatType(cursor.input))}.`;
  return [code(formatUsage(step)), step.description, flow].filter(Boolean).join("\n\n");
}

/** Values are shown as written, so no variable's value appears. */
function describeDefinition({ kind, name, site }: Definition): string {
  const written = (...path: string[]): string => {
    const value = site.parent?.below(path).value;
    return typeof value === "string" ? value : "";
  };
  const facts = [written("type"), written("config", "model_name")].filter(Boolean).map(code);
  const about = (written("description") || written("config", "instruction")).slice(0, 500);
  return [[`${kind} ${code(name)}`, ...facts].join(" · "), about.replace(/[\\`*_[\]<>#!]/g, "\\$&")]
    .join("\n\n")
    .trim();
}

function code(text: string): string {
  return `\`${text.replace(/[`\r\n]/g, " ")}\``;
}
