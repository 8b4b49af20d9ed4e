import { serve } from "./stand-in.js";

const HOUR_MS = 3_600_000;
const OFFSET_MS = -5 * HOUR_MS;
const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

const written = (local) => `${new Date(local).toISOString().slice(0, 19)}-05:00`;

/** Days run from 6:00 to 18:00. The first period starts at the present hour. */
function periodsFrom(now, conditions, latitude) {
  let start = Math.floor((now + OFFSET_MS) / HOUR_MS) * HOUR_MS;
  const midnight = start - new Date(start).getUTCHours() * HOUR_MS;
  return Array.from({ length: 14 }, (_, index) => {
    const hour = new Date(start).getUTCHours();
    const isDaytime = hour >= 6 && hour < 18;
    const day = Math.floor((start - midnight) / (24 * HOUR_MS));
    const weekday = `${WEEKDAYS[new Date(start).getUTCDay()]}${isDaytime ? "" : " Night"}`;
    const present = isDaytime ? "Today" : hour < 6 ? "Overnight" : "Tonight";
    const name = index === 0 || (index === 1 && hour === 18) ? present : weekday;
    const end = start + (12 - ((hour + 6) % 12)) * HOUR_MS;
    const { temperature = 60, rain = false, text } = conditions({ latitude, day, isDaytime });
    const shortForecast = rain ? "Chance Rain Showers" : "Mostly Clear";
    const times = { startTime: written(start), endTime: written(end) };
    start = end;
    return {
      number: index + 1,
      name,
      ...times,
      isDaytime,
      temperature,
      temperatureUnit: "F",
      windSpeed: "5 mph",
      windDirection: "SW",
      shortForecast,
      detailedForecast: text ?? `${shortForecast}, with a temperature near ${temperature}.`,
    };
  });
}

/**
 * The US National Weather Service, five hours behind UTC. `conditions({ latitude, day, isDaytime })` gives
 * `{ temperature, rain, text }`, where `day` is 0 for today.
 */
export async function startWeather({ now, conditions = () => ({}) } = {}) {
  const standIn = await serve(({ path }) => {
    const point = /^\/points\/(.*)$/.exec(path)?.[1];
    if (point) return { properties: { forecast: `${standIn.url}/gridpoints/OKX/${point}/forecast` } };
    if (path.startsWith("/alerts/")) return { type: "FeatureCollection", features: [] };
    const latitude = /^\/gridpoints\/OKX\/(.*),.*\/forecast$/.exec(path)?.[1];
    const time = now === undefined ? Date.now() : new Date(now).getTime();
    return latitude && { properties: { periods: periodsFrom(time, conditions, Number(latitude)) } };
  });
  return Object.assign(standIn, { env: { WEATHER_BASE_URL: standIn.url } });
}
