import type { Interval } from "../statistics/estimators.js";

/** Only all or nothing is shown as 100% or 0%. */
export function formatPercent(fraction: number): string {
  const percent = Number((fraction * 100).toFixed(1));
  if (percent === 100 && fraction < 1) return ">99.9%";
  return percent === 0 && fraction > 0 ? "<0.1%" : `${percent}%`;
}

export function formatInterval([low, high]: Interval): string {
  return `${formatPercent(low)} to ${formatPercent(high)}`;
}

/** Small amounts keep two significant digits, so that none looks free. */
export function formatCost(dollars: number | null): string {
  if (dollars === null) return "unknown";
  const decimals = dollars === 0 ? 2 : Math.min(12, Math.max(2, 1 - Math.floor(Math.log10(dollars))));
  return `$${dollars.toFixed(decimals)}`;
}

export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function formatTime(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/\p{Surrogate}$/u, "")}…`;
}

/** Replaces what XML forbids and terminals obey: control characters, lone surrogates and non-characters. */
export function printable(text: string): string {
  return text.replace(/[^\t\n\r\P{Control}]|[\p{Surrogate}\uFFFE\uFFFF]/gu, "\uFFFD");
}
