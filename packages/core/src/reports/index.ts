// Nothing here may use a Node API: the dashboard imports it into the browser.
export {
  clip,
  counted,
  formatCost,
  formatCount,
  formatDuration,
  formatInterval,
  formatPercent,
  formatTime,
} from "./format.js";
export { inChunks } from "./chunks.js";
export { jsonWithTrials } from "./json.js";
export { type TimelineRow, timelineOf } from "./timeline.js";
export { entriesOf, isShownImage, type Transcript, type TranscriptEntry, transcriptOf } from "./transcript.js";
export { REPORT_FORMATS, REPORT_MEDIA_TYPES, type ReportFormat, writeReport } from "./write-report.js";
export * from "./content.js";
export * from "./plot.js";
export { totalTokens } from "../model/messages.js";
