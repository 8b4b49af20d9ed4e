import { AlidadeError, type CheckContext, invalidInput, isAlidadeError, z } from "@alidade/core";
import type { Needs } from "@alidade/dsl/spec";

import { fetchJson, type Network, outage, type Service } from "../shared/http.js";

const GOOGLE_MAPS: Service = {
  name: "Google Maps",
  url: "https://maps.googleapis.com",
  variable: "GOOGLE_MAPS_API_URL",
};

export const NEEDS_MAPS_KEY: Required<Pick<Needs, "variables">> = {
  variables: [
    {
      name: "GOOGLE_MAPS_API_KEY",
      hint: "Create one at https://console.cloud.google.com/google/maps-apis/credentials.",
    },
  ],
};

export const travelMode = z.enum(["driving", "walking", "bicycling", "transit"]);
export type TravelMode = z.infer<typeof travelMode>;

const outcome = z.looseObject({ status: z.string(), error_message: z.string().optional() });
const place = z.object({
  place_id: z.string(),
  formatted_address: z.string().default(""),
  geometry: z.object({ location: z.object({ lat: z.number(), lng: z.number() }) }),
  rating: z.number().optional(),
  types: z.array(z.string()).default([]),
});
export type Place = z.infer<typeof place>;

/** An id or an address that is malformed is refused as an invalid request. */
const NOTHING_FOUND = new Set(["ZERO_RESULTS", "NOT_FOUND", "INVALID_REQUEST"]);
/** The example in Google's documentation. */
const SAMPLE_PLACE_ID = "ChIJN1t_tDeuEmsRUsoyG83frY4";
const KEY_REFUSED = new Set(["REQUEST_DENIED", "OVER_DAILY_LIMIT"]);

/** The reply, or `null` when nothing was found. Google reports its failures inside replies of status 200. */
async function request<Reply>(
  network: Network,
  api: string,
  query: Record<string, string>,
  shape: z.ZodType<Reply>,
): Promise<Reply | null> {
  const path = `/maps/api/${api}/json`;
  const key = network.env.GOOGLE_MAPS_API_KEY;
  const reply = await fetchJson(network, GOOGLE_MAPS, { path, query: { ...query, key }, shape: outcome });
  if (NOTHING_FOUND.has(reply.status)) return null;
  const refusal = `answered ${api} with ${reply.status}. ${reply.error_message ?? ""}`.trim();
  if (KEY_REFUSED.has(reply.status)) {
    const advice = "GOOGLE_MAPS_API_KEY needs billing, and the legacy Places, Distance Matrix and Elevation APIs.";
    throw new AlidadeError("key-refused", `${GOOGLE_MAPS.name} ${refusal} ${advice}`, { fatal: true });
  }
  if (reply.status !== "OK") throw outage(GOOGLE_MAPS, refusal);
  const { data, error } = shape.safeParse(reply);
  if (error) throw outage(GOOGLE_MAPS, `answered ${api} in an unknown shape.`, { cause: error });
  return data;
}

function ask<Reply>(
  { env, lookUp }: CheckContext,
  api: string,
  query: Record<string, string>,
  shape: z.ZodType<Reply>,
): Promise<Reply | null> {
  return lookUp(GOOGLE_MAPS.name, { api, ...query }, (tools) => request({ ...tools, env }, api, query, shape));
}

/** Asking for the id alone is not billed. */
const idOnly = (id: string): Record<string, string> => ({ place_id: id, fields: "place_id" });

/** Throws if Google refuses the key, as it does for a project that has only the newer Places API. */
export async function probeMapsKey(network: Network): Promise<void> {
  try {
    await request(network, "place/details", idOnly(SAMPLE_PLACE_ID), z.object({}));
  } catch (error) {
    if (!isAlidadeError(error)) throw error;
    if (error.fatal) throw invalidInput(error.code, error.message);
  }
}

/** The hits of a text search, best first. */
export async function searchPlaces(context: CheckContext, query: string): Promise<Place[]> {
  return (await ask(context, "place/textsearch", { query }, z.object({ results: z.array(place) })))?.results ?? [];
}

/** The best hit for a place that the task names. Without one, nothing can be graded. */
export async function findLandmark(context: CheckContext, query: string): Promise<Place> {
  const [best] = await searchPlaces(context, query);
  if (!best) throw unknownLandmark(query);
  return best;
}

const unknownLandmark = (query: string): Error =>
  outage(GOOGLE_MAPS, `does not know "${query}", which the task names.`, { retryable: false });

export async function placeExists(context: CheckContext, id: string): Promise<boolean> {
  return (await ask(context, "place/details", idOnly(id), z.object({}))) !== null;
}

export async function elevationOf(context: CheckContext, { geometry: { location } }: Place): Promise<number> {
  const locations = `${location.lat},${location.lng}`;
  const shape = z.object({ results: z.tuple([z.object({ elevation: z.number() })]) });
  const reply = await ask(context, "elevation", { locations }, shape);
  if (!reply) throw outage(GOOGLE_MAPS, `has no elevation for ${locations}.`, { retryable: false });
  return reply.results[0].elevation;
}

export interface Leg {
  meters: number;
  seconds: number;
}

const amount = z.object({ value: z.number() }).optional();
const matrix = z.object({
  origin_addresses: z.tuple([z.string()]),
  destination_addresses: z.tuple([z.string()]),
  rows: z.tuple([z.object({ elements: z.tuple([z.object({ distance: amount, duration: amount })]) })]),
});

/** The way between two ends, each an address from the task or `place_id:ID`; nothing when there is none. */
export async function measureLeg(
  context: CheckContext,
  from: string,
  to: string,
  mode: TravelMode,
): Promise<Leg | undefined> {
  const reply = await ask(context, "distancematrix", { origins: from, destinations: to, mode }, matrix);
  if (!reply) return undefined;
  const found = [...reply.origin_addresses, ...reply.destination_addresses];
  const lost = [from, to].find((end, index) => !found[index] && !end.startsWith("place_id:"));
  if (lost) throw unknownLandmark(lost);
  const { distance, duration } = reply.rows[0].elements[0];
  return distance && duration && { meters: distance.value, seconds: duration.value };
}
