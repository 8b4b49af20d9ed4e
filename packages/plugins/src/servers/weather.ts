import {
  AlidadeError,
  defineServer,
  defineTool,
  type ServerDefinition,
  type ToolContext,
  whyUnreachable,
  z,
} from "@alidade/core";

const DEFAULT_BASE_URL = "https://api.weather.gov";
const PERIODS = 5;
const SEPARATOR = "\n---\n";

const text = z.string().nullish();
const alertsReply = z.object({
  features: z.array(
    z.object({
      properties: z.object({ event: text, areaDesc: text, severity: text, description: text, instruction: text }),
    }),
  ),
});
const pointReply = z.object({ properties: z.object({ forecast: z.url().nullish() }) });
const forecastReply = z.object({
  properties: z.object({
    periods: z.array(
      z.object({
        name: text,
        startTime: text,
        isDaytime: z.boolean().nullish(),
        temperature: z.number().nullish(),
        temperatureUnit: text,
        windSpeed: text,
        windDirection: text,
        detailedForecast: text,
      }),
    ),
  }),
});

export type ForecastPeriod = z.infer<typeof forecastReply>["properties"]["periods"][number];
type Network = Pick<ToolContext, "env" | "fetch" | "signal">;

function endpoint(path: string, { env }: Network): string {
  return (env.WEATHER_BASE_URL || DEFAULT_BASE_URL).replace(/\/+$/, "") + path;
}

/** Resolves to nothing when the service does not cover the place that was asked for. */
async function ask<Reply>(url: string, shape: z.ZodType<Reply>, context: Network): Promise<Reply | undefined> {
  try {
    // The service refuses requests that have no user agent.
    const headers = { accept: "application/geo+json", "user-agent": "alidade" };
    const response = await context.fetch(url, { headers, signal: context.signal });
    if (response.ok) return shape.parse(await response.json());
    await response.body?.cancel();
    if (response.status === 400 || response.status === 404) return undefined;
    throw new Error(`HTTP ${response.status}`);
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? "its reply has an unknown shape" : whyUnreachable(cause);
    throw new AlidadeError("server-failed", `The weather service failed at ${url}: ${reason}`, {
      cause,
      retryable: true,
    });
  }
}

/** The periods of day and night ahead, in order. Throws a plain error for a place that the service does not cover. */
export async function fetchForecast(latitude: number, longitude: number, context: Network): Promise<ForecastPeriod[]> {
  // The service takes at most four decimals, and redirects a point that has trailing zeros.
  const point = [latitude, longitude].map((value) => Number(value.toFixed(4))).join(",");
  const url = (await ask(endpoint(`/points/${point}`, context), pointReply, context))?.properties.forecast;
  const reply = url ? await ask(url, forecastReply, context) : undefined;
  if (!reply) throw new Error(`There is no forecast for ${point}. The service covers land in the United States.`);
  return reply.properties.periods;
}

const getAlerts = defineTool({
  name: "get_alerts",
  description: "The active weather alerts for a US state.",
  input: z.object({ state: z.string().describe("The state's two-letter code, such as CA.") }),
  readOnly: true,
  async run({ state }, context) {
    const code = state.trim().toUpperCase();
    const url = endpoint(`/alerts/active/area/${code}`, context);
    const reply = /^[A-Z]{2}$/.test(code) ? await ask(url, alertsReply, context) : undefined;
    if (!reply) throw new Error(`"${state}" is not the two-letter code of a US state.`);
    const alerts = reply.features.map(({ properties: alert }) =>
      [
        `Event: ${alert.event ?? "Unknown"}`,
        `Area: ${alert.areaDesc ?? "Unknown"}`,
        `Severity: ${alert.severity ?? "Unknown"}`,
        `Description: ${alert.description ?? "None"}`,
        `Instructions: ${alert.instruction ?? "None"}`,
      ].join("\n"),
    );
    return alerts.join(SEPARATOR) || `There are no active alerts for ${code}.`;
  },
});

const getForecast = defineTool({
  name: "get_forecast",
  description: "The weather forecast for a place in the United States, for the next five periods of day and night.",
  input: z.object({ latitude: degrees(90), longitude: degrees(180) }),
  readOnly: true,
  async run({ latitude, longitude }, context) {
    const periods = (await fetchForecast(latitude, longitude, context))
      .slice(0, PERIODS)
      .map((period) =>
        [
          `${period.name ?? "Period"}:`,
          `Temperature: ${period.temperature ?? "?"}°${period.temperatureUnit ?? ""}`,
          `Wind: ${period.windSpeed ?? "?"} ${period.windDirection ?? ""}`.trim(),
          `Forecast: ${period.detailedForecast ?? "None"}`,
        ].join("\n"),
      );
    return periods.join(SEPARATOR);
  },
});

/** Models often quote numbers. */
function degrees(limit: number): z.ZodType<number> {
  const unquote = (value: unknown): unknown => (typeof value === "string" && value.trim() ? Number(value) : value);
  return z.preprocess(unquote, z.number().min(-limit).max(limit)).nonoptional();
}

export const weather: ServerDefinition = defineServer({
  name: "weather",
  description: "Forecasts and alerts from the US National Weather Service.",
  maxConcurrency: 8,
  tools: [getAlerts, getForecast],
});
