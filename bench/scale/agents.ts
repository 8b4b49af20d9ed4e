import { jsonLines, numbered, specText } from "../../test/support/spec.js";
import type { Arena } from "../suite/arena.js";
import { modelVariables, type Suite } from "../suite/contestants.js";
import { agentDocuments, passingJob, type Scenario, scriptedLlm, taskExpecting } from "./scenario.js";

const PROVIDERS = {
  "Chat Completions": { type: "openai", config: { model_name: "gpt-4.1", api: "chat" } },
  Responses: { type: "openai", config: { model_name: "gpt-4.1", api: "responses" } },
  Anthropic: { type: "anthropic", config: { model_name: "claude-sonnet-4-5" } },
  Gemini: { type: "google", config: { model_name: "gemini-2.5-flash" } },
};

const RESULT_BYTES = 50_000;
/** So wide that nothing is compacted, and each request holds all that was said. */
const WHOLE_CONVERSATION = { context_window: 10_000_000 };

function runOf(name: string, suite: Suite, llm: object, config?: object): ReturnType<Scenario["at"]> {
  const job = { ...passingJob(suite.tasks.length, "run", "bench.yaml"), env: modelVariables(suite) };
  return {
    files: {
      "bench.yaml": specText(agentDocuments(llm, suite.server, config)),
      "tasks.jsonl": jsonLines(suite.tasks.map(taskExpecting)),
    },
    cases: [{ name, job }],
  };
}

/** A scripted model is sent nothing, so this shows the cost of a conversation without the bytes that are resent. */
function scriptedConversation(arena: Arena): Scenario {
  return {
    size: 20,
    unit: "turns of 50 kB",
    at(turns) {
      const calls = numbered(turns, (turn) => ({ call: "lookup", arguments: { key: String(turn) } }));
      const tasks = numbered(10, (index) => ({ question: `Question ${index}`, answer: "Done" }));
      const suite = { ...arena.suite(0, { resultBytes: RESULT_BYTES }), tasks };
      return runOf("10 conversations, scripted", suite, scriptedLlm(...calls, { text: "Done" }), WHOLE_CONVERSATION);
    },
  };
}

export function agentScenarios(arena: Arena): Scenario[] {
  const providers = Object.entries(PROVIDERS);
  const tasks = providers.flatMap(([name, { type, config }]) =>
    [false, true].map((stream): Scenario => ({
      size: 100,
      unit: "tasks",
      at: (size) =>
        runOf(`Suite, ${name}${stream ? ", streamed" : ""}`, arena.suite(size), {
          type,
          config: { ...config, stream },
        }),
    })),
  );
  const conversations = providers.map(([name, llm]): Scenario => ({
    size: 20,
    unit: "turns of 50 kB",
    at: (turns) =>
      runOf(`Conversation, ${name}`, arena.suite(1, { turns, resultBytes: RESULT_BYTES }), llm, WHOLE_CONVERSATION),
  }));
  const replies = providers.map(([name, { type, config }]): Scenario => ({
    size: 1000,
    unit: "chunks",
    at(words) {
      const suite = arena.suite(10, { turns: 0 });
      const tasks = suite.tasks.map((task) => ({ ...task, question: `${task.question} Say it in ${words} words.` }));
      return runOf(`10 streamed replies, ${name}`, { ...suite, tasks }, { type, config: { ...config, stream: true } });
    },
  }));
  const tools = providers.map(([name, llm]): Scenario => ({
    size: 50,
    unit: "tools",
    at: (size) => runOf(`Tools, ${name}, 200 tasks`, arena.suite(200, { extraTools: size - 1 }), llm),
  }));
  return [...tasks, ...replies, scriptedConversation(arena), ...conversations, ...tools];
}
