import { createHash } from "node:crypto";

import { serve } from "#test/stand-in.js";

const KEY = "AIza-stand-in-key";
const METERS_PER_SECOND = { driving: 20, walking: 1.25, bicycling: 5, transit: 10 };

/** A place as the Places API gives it. Whatever is not stated follows from the name. */
export function place(name, { id, address = `${name}, Singapore`, lat, lng, ...rest } = {}) {
  const hash = createHash("sha256").update(name).digest();
  return {
    name,
    place_id: id ?? `ChIJ${hash.toString("base64url").slice(0, 23)}`,
    formatted_address: address,
    geometry: { location: { lat: lat ?? 1 + hash[0] / 256, lng: lng ?? 103 + hash[1] / 256 } },
    rating: 4 + (hash[2] % 10) / 10,
    types: ["cafe", "restaurant", "point_of_interest", "establishment"],
    ...rest,
  };
}

/** How an answer names a place. */
export const stopAt = ({ name, place_id }) => ({ name, "place id": place_id });

/** The land rises 1,000 m with each degree from the equator. */
const elevationAt = (lat) => Math.abs(lat) * 1000;

/**
 * Google's Places, Distance Matrix and Elevation web services, on a flat earth. A search finds those of `places` that
 * have its text as their name or address, or else `place(text)`. "Nowhere" is never found. `failWith(status)` makes
 * every reply carry that status.
 */
export async function startGoogleMaps({ places = [] } = {}) {
  const known = new Map(places.map((item) => [item.place_id, item]));
  let failure;

  function search(text) {
    if (text.includes("Nowhere")) return [];
    const listed = places.filter(({ name, formatted_address }) => text === name || text === formatted_address);
    const hits = listed.length > 0 ? listed : [place(text)];
    for (const hit of hits) known.set(hit.place_id, hit);
    return hits;
  }

  const byId = (id) => known.get(id) ?? (/^ChIJ.{23}$/.test(id) ? place(id, { id }) : undefined);
  const locate = (end) => (end.startsWith("place_id:") ? byId(end.slice(9)) : search(end)[0]);

  function element(from, to, mode) {
    if (!from || !to) return { status: "NOT_FOUND" };
    if (from.isIsland || to.isIsland) return { status: "ZERO_RESULTS" };
    const [a, b] = [from.geometry.location, to.geometry.location];
    const meters = Math.round(Math.hypot(a.lat - b.lat, a.lng - b.lng) * 100_000);
    const seconds = Math.round(meters / METERS_PER_SECOND[mode]);
    return {
      distance: { text: `${(meters / 1000).toFixed(1)} km`, value: meters },
      duration: { text: `${Math.round(seconds / 60)} mins`, value: seconds },
      status: "OK",
    };
  }

  const apis = {
    "place/textsearch"({ query }) {
      const results = search(query);
      return { html_attributions: [], results, status: results.length > 0 ? "OK" : "ZERO_RESULTS" };
    },
    "place/details"({ place_id }) {
      const result = byId(place_id);
      if (result) return { html_attributions: [], result, status: "OK" };
      return { error_message: "Invalid request. Invalid 'placeid' parameter.", status: "INVALID_REQUEST" };
    },
    distancematrix({ origins, destinations, mode = "driving" }) {
      const [starts, ends] = [origins, destinations].map((list) => list.split("|").map(locate));
      return {
        destination_addresses: ends.map((end) => end?.formatted_address ?? ""),
        origin_addresses: starts.map((start) => start?.formatted_address ?? ""),
        rows: starts.map((start) => ({ elements: ends.map((end) => element(start, end, mode)) })),
        status: "OK",
      };
    },
    elevation({ locations }) {
      const [lat, lng] = locations.split(",").map(Number);
      return { results: [{ elevation: elevationAt(lat), location: { lat, lng }, resolution: 9.5 }], status: "OK" };
    },
  };

  const standIn = await serve(({ path, query }) => {
    if (query.key !== KEY) return { error_message: "The provided API key is invalid.", status: "REQUEST_DENIED" };
    if (failure) return { results: [], status: failure };
    return apis[/^\/maps\/api\/(.*)\/json$/.exec(path)?.[1]]?.(query);
  });
  return Object.assign(standIn, {
    env: { GOOGLE_MAPS_API_URL: standIn.url, GOOGLE_MAPS_API_KEY: KEY },
    failWith: (status) => void (failure = status),
  });
}
