import type { Range } from "../../diagnostic.js";
import { type Cursor, formatType, formatUsage } from "../../index.js";
import { fits } from "../../type-relations.js";
import { choicesOf, describeShapes, valueAt } from "./expectation.js";
import { type EditedFile, type Place, placeAt } from "./place.js";

export interface Completion {
  kind: "key" | "value" | "reference" | "step";
  label: string;
  /** What to put in place of `range`. */
  text: string;
  range: Range;
  detail?: string | undefined;
  /** Markdown. */
  documentation?: string | undefined;
  /** A required key, or a step that suits its input. */
  isLikely?: boolean;
}

type Offer = Omit<Completion, "range">;

/** What may be typed at `offset`. The document need not parse. */
export function complete(edited: EditedFile, offset: number): Completion[] {
  const place = placeAt(edited, offset);
  if (!place) return [];
  const { before, after, pipeline, role } = place;
  const typed = pipeline ? before.slice(pipeline.typed.start).replace(/^["']/, "") : before;
  const range = { start: offset - typed.length, end: offset + /^[\w.]*(-[\w.]+)*/.exec(after)![0].length };
  const offers = pipeline
    ? completePipeline(place, pipeline)
    : [
        ...(role === "value" ? [] : completeKey(place, /^["']?\s*:/.test(edited.file.text.slice(range.end)))),
        ...(role === "key" ? [] : completeValue(edited, place)),
      ];
  return [...new Map(offers.map((offer) => [offer.label, { ...offer, range }])).values()];
}

function completeKey(place: Place, hasColon: boolean): Offer[] {
  const { root, path, before, after, isJson, isQuoted } = place;
  const shapes = place.shapes();
  const required = new Set(shapes.flatMap((shape) => shape.required ?? []));
  const keys = new Set(shapes.flatMap(({ properties = {} }) => Object.keys(properties)));
  return [...keys]
    .filter((key) => (isJson && key === before + after) || valueAt(root, [...path, key]) === undefined)
    .map((key) => ({
      kind: "key",
      label: key,
      text: isQuoted ? key : (isJson ? JSON.stringify(key) : key) + (hasColon ? "" : ": "),
      documentation: describeShapes(shapes.flatMap(({ properties }) => (properties?.[key] ? [properties[key]] : []))),
      isLikely: required.has(key),
    }));
}

function completeValue({ definitions, catalog }: EditedFile, place: Place): Offer[] {
  const { root, refersTo, isJson, isQuoted } = place;
  const spell = (value: unknown): string => {
    const isPlain = isQuoted || typeof value !== "string" || (!isJson && /^[a-z_][\w ./-]*$/i.test(value));
    return isPlain ? String(value) : JSON.stringify(value);
  };
  const choices = choicesOf(place.shapes()).filter(({ value }) => value !== "");
  const self = refersTo === "agent" && valueAt(root, ["kind"]) !== "benchmark" && valueAt(root, ["spec", "name"]);
  const names = [
    ...(refersTo === "server" ? catalog.servers : []),
    ...definitions
      .filter(({ kind, name }) => kind === refersTo && name !== self)
      .map(({ name }) => ({ name, description: undefined })),
  ];
  return [
    ...choices.map(({ value, description }): Offer => {
      return { kind: "value", label: String(value), text: spell(value), documentation: description };
    }),
    ...names.map(({ name, description }): Offer => {
      return { kind: "reference", label: name, text: spell(name), detail: refersTo, documentation: description };
    }),
  ];
}

function completePipeline({ functions, isJson, isQuoted }: Place, { input, argumentOf }: Cursor): Offer[] {
  if (isJson && !isQuoted) return [];
  if (argumentOf === undefined) {
    return functions.map((step) => ({
      kind: "step",
      label: step.name,
      text: step.name,
      detail: formatUsage(step),
      documentation: step.description,
      isLikely: !step.input || fits(input, step.input),
    }));
  }
  const fields = argumentOf === "get" && input.kind === "record" ? input.fields : {};
  return Object.entries(fields).map(([key, type]) => ({
    kind: "key",
    label: key,
    text: isJson ? JSON.stringify(key).slice(1, -1) : key,
    detail: formatType(type),
  }));
}
