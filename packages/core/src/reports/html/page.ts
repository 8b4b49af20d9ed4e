import { collect } from "../../collections.js";
import type { Provenance, TrialResult } from "../../journal/results.js";
import { type RunSummary, summarizeRun } from "../../statistics/summary.js";
import type { Store } from "../../store/store.js";
import { agentsOf, caveatsOf, figuresOf, METHOD, type Table, tablesOf, titleOf } from "../content.js";
import { formatTime } from "../format.js";
import { Markup, markup } from "../markup.js";
import { type Transcript, transcriptOf } from "../transcript.js";
import { barChart, costChart } from "./charts.js";
import { PAGE_SIZE, SCRIPT } from "./script.js";
import { STYLE } from "./style.js";
import { filterAttributes, transcriptView, trialView } from "./trial.js";

/** Characters of transcript for the trials that passed, and as many again for the rest, so that the page still opens. */
const TRANSCRIPT_ALLOWANCE = 25_000_000;
const LEFT_OUT = markup`<p class="muted">No room for its transcript: use <code>alidade show</code>.</p>`;

async function hashOf(source: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(source));
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`;
}

async function headOf(title: string): Promise<Markup> {
  const sources = `style-src ${await hashOf(STYLE)}; script-src ${await hashOf(SCRIPT)}; img-src data:`;
  return markup`<head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; ${sources}; base-uri 'none'; form-action 'none'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title} · Alidade report</title><style>${new Markup(STYLE)}</style></head>`;
}

function tableView({ title, columns, rows }: Table): Markup {
  return markup`<h2>${title}</h2><div class="card scroll" tabindex="0"><table>
    <thead><tr>${columns.map((column) => markup`<th scope="col">${column}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`)}</tbody></table></div>`;
}

function overviewOf(summary: RunSummary): Markup {
  const { run, overall, categories, agents, benchmarks } = summary;
  const descriptions = [...new Set(run.header.benchmarks.map(({ description }) => description))];
  const figures = figuresOf(summary).map(
    ({ label, value, detail }) =>
      markup`<div class="card"><dt class="muted">${label}</dt><dd>${value}</dd><dd class="muted">${detail}</dd></div>`,
  );
  const charts = overall.trials > 0 && [
    barChart("Success by category", categories),
    costChart(summary),
    agents.length > 1 && barChart("Success by agent", agents),
    benchmarks.length > 1 && barChart("Success by benchmark", benchmarks),
  ];
  return markup`<header><p class="brand">Alidade report</p><h1>${titleOf(run)}</h1>
    ${descriptions.length === 1 && markup`<p>${descriptions}</p>`}
    <p class="muted">Run ${run.id} · ${formatTime(run.startedAt)} · ${agentsOf(run)}</p></header>
    ${caveatsOf(run).map((caveat) => markup`<p class="caveat">${caveat}</p>`)}
    <dl class="figures">${figures}</dl><p class="muted">${METHOD}</p>
    <div class="charts">${charts}</div>${tablesOf(summary).map(tableView)}`;
}

function filtersOf({ agents, categories, benchmarks }: RunSummary): Markup {
  const statuses = ["passed", "failed", "errored"].map((name) => ({ name }));
  const selects = Object.entries({ status: statuses, category: categories, agent: agents, benchmark: benchmarks })
    .filter(([, options]) => options.length > 1)
    .map(
      ([
        field,
        options,
      ]) => markup`<select name="${field}" aria-label="${field}" autocomplete="off"><option>Any ${field}</option>
        ${options.map(({ name }) => markup`<option value="${name}">${name || "(none)"}</option>`)}</select>`,
    );
  return markup`<div id="filters" hidden>
    <input id="search" type="search" aria-label="Search" placeholder="Search tasks, answers and transcripts" autocomplete="off">
    ${selects}<span id="count" class="muted" aria-live="polite"></span>
    <button id="previous">Previous</button><button id="next">Next</button></div>`;
}

function labelOf({ benchmark, agent, attempt }: TrialResult, { benchmarks, agents, overall }: RunSummary): string {
  const isRepeated = attempt > 1 || overall.passK.length > 1;
  return [benchmarks.length > 1 && benchmark, agents.length > 1 && agent, isRepeated && `attempt ${attempt}`]
    .filter(Boolean)
    .join(" · ");
}

/** Of the try that gave the result, although a resume may have begun another. */
async function readTranscript(store: Store, runId: string, trial: string): Promise<Transcript> {
  const events = await collect(store.events(runId, { trial }));
  const end = events.findLastIndex(({ type }) => type === "trial.end");
  const next = events.findIndex(({ type }, index) => index > end && type === "trial.start");
  return transcriptOf(next < 0 ? events : events.slice(0, next));
}

async function* trialsOf(store: Store, summary: RunSummary): AsyncIterable<string> {
  const room = { passed: TRANSCRIPT_ALLOWANCE, others: TRANSCRIPT_ALLOWANCE };
  let count = 0;
  for await (const trial of store.trials(summary.run.id)) {
    const share = trial.status === "passed" ? "passed" : "others";
    const found = room[share] > 0 ? await readTranscript(store, summary.run.id, trial.id) : undefined;
    const transcript = found ? transcriptView(found) : LEFT_OUT;
    room[share] -= transcript.source.length;
    const view = trialView(trial, { label: labelOf(trial, summary), question: found?.question ?? "", transcript });
    yield (count++ < PAGE_SIZE ? view : markup`<script type="text/html" ${filterAttributes(trial)}>${view}</script>`)
      .source;
  }
}

function inputsOf({ tasks: _tasks, ...inputs }: Provenance): Markup {
  return markup`<h2>Provenance</h2><details class="card inputs"><summary>Models, prompts, plugins and servers</summary>
    <pre>${JSON.stringify(inputs, null, 2)}</pre></details>`;
}

export async function* htmlReport(store: Store, runId: string): AsyncIterable<string> {
  const summary = await summarizeRun(store, runId);
  yield markup`<!doctype html>
    <html lang="en">${await headOf(titleOf(summary.run))}<body><main>${overviewOf(summary)}
    <h2>Trials</h2>${filtersOf(summary)}
    <noscript><p class="caveat">Without JavaScript, only the first ${PAGE_SIZE} trials are shown.</p></noscript>
    <div id="trials" class="card">`.source;
  yield* trialsOf(store, summary);
  yield markup`</div>${inputsOf(await store.provenance(runId))}</main>
    <script type="module">${new Markup(SCRIPT)}</script></body></html>\n`.source;
}
