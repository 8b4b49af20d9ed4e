import type { AgentDeclaration } from "@alidade/dsl/spec";

import type { AgentInput, AgentOutput, Scope } from "../effects/scope.js";
import { AlidadeError } from "../errors.js";
import type { AgentContext, Invoke } from "./agent-definition.js";
import { generateAside } from "./aside.js";
import { runLoop } from "./loop.js";
import { openMemory } from "./memory.js";
import { conform, type Exchange } from "./output-shape.js";
import { promptOf, schemaDemand } from "./prompt.js";
import { renderTemplate } from "./template.js";
import { AgentToolbox } from "./tools/toolbox.js";

interface AgentRun {
  declaration: AgentDeclaration;
  input: AgentInput;
  invoke: Invoke;
  /** A repair turn goes on from here. */
  lastExchange?: Exchange;
}

function createContext(run: AgentRun, scope: Scope): AgentContext {
  const { declaration, invoke } = run;
  const { name, config, settings } = declaration;
  let opened: Promise<AgentToolbox> | undefined;
  const tools = (): Promise<AgentToolbox> => (opened ??= AgentToolbox.open(declaration, scope, invoke));
  const generate: Scope["generate"] = async (llm, request) => {
    const reply = await scope.generate(llm, request);
    run.lastExchange = { llm, request, reply };
    return reply;
  };
  return {
    name,
    config,
    settings,
    signal: scope.signal,
    generate,
    tools,
    aside: (label, llm, request) => generateAside(scope, label, llm, request),
    loop: async (strategy) => {
      const toolbox = await (strategy.tools === "none" ? AgentToolbox.empty(declaration, scope, invoke) : tools());
      return runLoop(strategy, run.input, { scope, settings, toolbox, generate });
    },
    invoke: (other, input) => invoke(other, input, scope),
    render: renderTemplate,
    span: (label, body) => scope.span({ kind: "step", name: label }, (child) => body(createContext(run, child))),
    lookUp: (label, request, perform) => scope.lookUp(label, request, perform),
    now: () => scope.now(),
    notice: (code, message) => scope.notice(code, message),
  };
}

/** Runs one agent of any type, with what every agent gets: its context, its memory and the check of its answer's shape. */
export async function runAgent(
  declaration: AgentDeclaration,
  given: AgentInput,
  scope: Scope,
  invoke: Invoke,
): Promise<AgentOutput> {
  const { output: ownSchema } = declaration.settings;
  const memory = openMemory(declaration, scope);
  const recalled = await memory?.recall();
  const input: AgentInput = {
    ...given,
    outputSchema: given.outputSchema ?? ownSchema,
    history: recalled?.length ? recalled : given.history,
  };
  const schemas = [...new Set([input.outputSchema, ownSchema])].filter((schema) => schema !== undefined);
  const prompt = [...new Set([promptOf(input), ...schemas.slice(1).map(schemaDemand)])].join("\n\n");

  const run: AgentRun = { declaration, input, invoke };
  const definition = scope.registry.get("agents", declaration.type);
  let output = await definition.run({ ...input, prompt }, createContext(run, scope));
  // No compiler has checked a plugin in plain JavaScript.
  if (typeof output?.text !== "string") {
    throw new AlidadeError("plugin-failed", `The agent type \`${declaration.type}\` must return \`{ text }\`.`);
  }
  if (schemas.length > 0 && isAnswered(output)) output = await conform(output, schemas, run, scope);
  if (isAnswered(output)) await memory?.remember(input.question, output.text);
  return output;
}

function isAnswered({ stop = "answered" }: AgentOutput): boolean {
  return stop === "answered";
}
