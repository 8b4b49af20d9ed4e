import { z } from "@alidade/core";

/** A calendar day, as `YYYY-MM-DD`. Days sort as text. */
export type Day = string;

export const day = z.iso.date("Expected a date, as YYYY-MM-DD");

export const utcDay = (time: number | Date): Day => new Date(time).toISOString().slice(0, 10);

export const addDays = (from: Day, days: number): Day => utcDay(Date.parse(from) + days * 86_400_000);
