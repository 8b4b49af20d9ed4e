import { modelCall, trialEnd } from "../store/journal.js";

/** The events of a trial that calls one tool and then answers. `text` goes wherever a model or a tool speaks. */
export function trialEvents(result, text = "2") {
  const { id, usage } = result;
  const at = (ms, path, event) => ({ ...event, at: 10_000 + ms, trial: id, path });
  const reply = (message) => ({ message: { role: "assistant", toolCalls: [], ...message }, finish: "stop", usage });
  const call = { call: 1, server: "calc", tool: "add", arguments: { a: 1, b: text } };
  const content = [{ type: "text", text }];
  const opening = [
    { role: "system", text: "Use the tools." },
    { role: "user", text: "What is 1 + 1?" },
  ];
  return [
    at(0, "", { type: "trial.start", identity: result, question: "What is 1 + 1?", directory: "/trial" }),
    at(10, "solver", { type: "span.start", kind: "agent", name: "solver" }),
    at(
      410,
      "solver",
      modelCall(id, {
        ms: 400,
        request: { messages: opening },
        reply: reply({
          text: "",
          reasoning: text,
          toolCalls: [{ id: "c", name: "calc__add", arguments: call.arguments }],
        }),
      }),
    ),
    at(410, "solver", { type: "tool.intent", ...call }),
    at(600, "solver", { type: "tool", key: "k", ms: 190, ...call, result: { content, isError: false } }),
    at(
      1400,
      "solver",
      modelCall(id, {
        call: 2,
        ms: 800,
        request: { after: 0, messages: [{ role: "tool", callId: "c", name: "calc__add", content, isError: false }] },
        reply: reply({ text: result.answer ?? "" }),
      }),
    ),
    at(1400, "solver", { type: "span.end", ms: 1390 }),
    trialEnd(result, 11_500),
  ];
}
