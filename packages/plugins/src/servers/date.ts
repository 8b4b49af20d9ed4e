import { defineServer, defineTool, type ServerDefinition, type ToolDefinition, z } from "@alidade/core";

/** Each locale knows the abbreviations of its own region's zones, and gives an offset for the others. */
const LOCALES = ["en-US", "en-GB", "en-AU", "en-IN", "en-ZA", "en-CA", "en-SG", "en-HK", "ja-JP"];

const DAY_MS = 86_400_000;
const calendarDate = z.iso.date("Expected a real date, as YYYY-MM-DD").describe("YYYY-MM-DD");

function clockTool(name: string, description: string, read: (now: Date) => string): ToolDefinition {
  return { name, description, readOnly: true, run: () => read(new Date()) };
}

/** `YYYY-MM-DD HH:MM:SS`, which is how Swedish writes a time. The machine's zone by default. */
function wallClock(now: Date, timeZone?: string): string {
  return now.toLocaleString("sv-SE", { timeZone });
}

function abbreviation(now: Date, timeZone: string): string {
  let offset: string | undefined;
  for (const locale of LOCALES) {
    const parts = new Intl.DateTimeFormat(locale, { timeZone, timeZoneName: "short" }).formatToParts(now);
    const name = parts.find(({ type }) => type === "timeZoneName")!.value;
    if (/^[A-Z]+$/.test(name)) return name;
    offset ??= name;
  }
  return offset!;
}

export const date: ServerDefinition = defineServer({
  name: "date",
  description: "Today's date and the time, here or in any time zone, and calendar arithmetic.",
  tools: [
    clockTool("get_today_date", "Today's local date, as YYYY-MM-DD.", (now) => wallClock(now).slice(0, 10)),
    clockTool("get_current_datetime", "The local date and time, in ISO 8601.", (now) =>
      wallClock(now).replace(" ", "T"),
    ),
    clockTool("get_current_datetime_utc", "The date and time in UTC, in ISO 8601.", (now) =>
      now.toISOString().replace("Z", "+00:00"),
    ),
    clockTool("get_timestamp", "The Unix time, in seconds.", (now) => String(Math.floor(now.getTime() / 1000))),
    defineTool({
      name: "get_date_in_timezone",
      description: "The date and time in a time zone.",
      input: z.object({ timezone_name: z.string().describe("An IANA name, such as Europe/London.") }),
      readOnly: true,
      run({ timezone_name: zone }) {
        const now = new Date();
        try {
          return `${wallClock(now, zone)} ${abbreviation(now, zone)} (${zone})`;
        } catch (cause) {
          throw new Error(`Unknown time zone "${zone}". Use an IANA name, such as Europe/London.`, { cause });
        }
      },
    }),
    defineTool({
      name: "days_between",
      description: "The number of days from one date to another; negative when the end comes first.",
      input: z.object({ start: calendarDate, end: calendarDate }),
      readOnly: true,
      run: ({ start, end }) => String((Date.parse(end) - Date.parse(start)) / DAY_MS),
    }),
    defineTool({
      name: "add_days",
      description: "The date and weekday a number of days after a date; negative days go back.",
      input: z.object({ date: calendarDate, days: z.int().min(-700_000).max(700_000) }),
      readOnly: true,
      run({ date, days }) {
        const day = new Date(Date.parse(date) + days * DAY_MS);
        const weekday = day.toLocaleDateString("en-US", { weekday: "long", timeZone: "UTC" });
        return `${day.toISOString().replace(/T.*/, "")} (${weekday})`;
      },
    }),
  ],
});
