export const MARKUP = `<img src=x onerror="document.title='taken'"><b>bold</b>`;

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

/** `wait` and the `halting` model hold until the test writes a file named `go`, so that nothing depends on timing. */
const PLUGIN = `
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { definePlugin, defineServer, defineTool } from "@alidade/core";

async function untilGo(signal) {
  while (!existsSync(new URL("go", import.meta.url))) await sleep(20, undefined, { signal });
}
const tool = (name, run) => defineTool({ name, description: name, readOnly: true, run });

export default definePlugin({
  name: "lab",
  servers: [defineServer({ name: "lab", tools: [
    tool("wait", (_, { signal }) => untilGo(signal).then(() => "done")),
    tool("slow", () => sleep(300, ${JSON.stringify(MARKUP)})),
    tool("photo", () => sleep(300, { content: [{ type: "image", mediaType: "image/png", data: "${PIXEL}" }], isError: false })),
  ] })],
  llms: [{
    type: "halting",
    create: () => ({
      async generate({ messages }, { signal, onText }) {
        const start = "Question " + messages.filter(({ role }) => role === "user").length + " of this chat has a first half, ";
        onText?.(start);
        await untilGo(signal);
        onText?.("and a second.");
        const usage = { input: 1, cachedInput: 0, output: 1, reasoning: 0 };
        return { message: { role: "assistant", text: start + "and a second.", toolCalls: [] }, finish: "stop", usage };
      },
    }),
  }],
});`;

const document = (kind, spec) => JSON.stringify({ kind, spec }, null, 2);

export function specOf(rules, { type = "scripted", agent = "solver" } = {}) {
  return [
    document("plugins", { use: ["./lab.mjs"] }),
    document("llm", { name: "model", type, price: { input: 1, output: 2 }, config: rules && { rules } }),
    document("agent", { name: agent, type: "function-call", config: { llm: "model", servers: [{ name: "lab" }] } }),
    document("benchmark", { name: "quiz", agent, tasks: ["tasks.jsonl"] }),
  ].join("\n---\n");
}

/** Each task asks `Is N even?` or `Is N odd?`, whichever is so, and expects `yes`. */
export function benchFiles(count, specs) {
  const tasks = Array.from({ length: count }, (_, index) => {
    const category = index % 2 === 1 ? "even" : "odd";
    const evaluators = [{ func: "raw", op: "=", value: "yes" }];
    return JSON.stringify({ category, question: `Is ${index + 1} ${category}?`, evaluators });
  });
  return { "lab.mjs": PLUGIN, "tasks.jsonl": tasks.join("\n"), ...specs };
}

export const YES = { turns: [{ text: "yes" }] };
