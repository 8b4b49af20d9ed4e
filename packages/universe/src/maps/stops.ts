import { type CheckContext, z } from "@alidade/core";
import { isRecord, preview, types, type Value } from "@alidade/dsl";

import { textAt, wrong } from "../shared/answers.js";
import { type Place, searchPlaces } from "./google.js";
import { fold } from "./names.js";

/** Each place of an answer costs paid requests. */
const MOST_PLACES = 100;

/** What ops on stops accept: a list of them, or one alone. */
export const STOPS = [types.list(), types.record()];

export const placeName = z.string().regex(/[\p{L}\p{N}]/u, "Expected a name");
export const placeNames = z.array(placeName).min(1);

/** Fails the check when there is nothing to check, or too much. */
export function toCheck<T>(items: T[], what: string): T[] {
  if (items.length === 0) wrong(`There are no ${what}, so nothing was checked.`);
  if (items.length > MOST_PLACES) wrong(`There are over ${MOST_PLACES} ${what}.`);
  return items;
}

export const stopsOf = (answer: Value): Value[] => toCheck(isRecord(answer) ? [answer] : (answer as Value[]), "stops");

/** The output formats mark a stop's slots with their own keys, as in `"name": "NAME"`. */
export function fieldOf(stop: Value, key: string): string {
  const text = textAt(stop, key);
  return fold(text) === fold(key) ? wrong(`\`${key}\` was not filled in.`) : text;
}

export function idOf(stop: Value): string {
  const id = fieldOf(stop, "place id");
  return /^[\w-]+$/.test(id) ? id : wrong(`${preview(id)} is not a place id.`);
}

/** The place that a search for the stop's name finds under the stop's id. */
export async function resolveStop(context: CheckContext, stop: Value): Promise<Place & { name: string }> {
  const [name, id] = [fieldOf(stop, "name"), idOf(stop)];
  const place = (await searchPlaces(context, name)).find(({ place_id }) => place_id === id);
  return place ? { ...place, name } : wrong(`A search for ${preview(name)} finds no place with the id ${id}.`);
}
