import { coreFunctions, coreOps, formatUsage } from "@alidade/dsl";

import { examples } from "./examples.js";
import { describeOutput, type Fields, functions, type Results } from "./grade.js";

const form = document.querySelector("form")!;
const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });

const byId = (id: string): HTMLElement => document.getElementById(id)!;
const field = (name: string): HTMLInputElement => form.elements.namedItem(name) as HTMLInputElement;

function append(parent: HTMLElement, tag: string, text = ""): HTMLElement {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

function requestGrade(): void {
  const fields = Object.fromEntries(new FormData(form)) as Fields;
  byId("type").textContent = describeOutput(fields);
  worker.postMessage(fields);
}

function load(fields: Fields): void {
  for (const [name, text] of Object.entries(fields)) field(name).value = text;
  requestGrade();
}

worker.addEventListener("message", ({ data }: MessageEvent<Results>) => {
  for (const [id, text] of Object.entries(data)) byId(id).textContent = text;
  byId("status").dataset.status = data.status;
});
form.addEventListener("input", requestGrade);

for (const { name } of coreOps) append(field("op"), "option", name);
for (const [title, fields] of Object.entries(examples)) {
  append(byId("examples"), "button", title).addEventListener("click", () => load(fields));
}
const steps = [...coreFunctions, ...functions].map((step) => ({ ...step, name: formatUsage(step) }));
for (const { name, description } of [...steps, ...coreOps]) {
  append(byId("reference"), "dt", name);
  append(byId("reference"), "dd", description);
}

load(Object.values(examples)[0]!);
