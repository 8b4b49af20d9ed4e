import { isRecord, stringifyJson, validateSchema } from "@alidade/dsl";
import type { AgentDeclaration, LlmChoice, ServerUse } from "@alidade/dsl/spec";

import type { Scope } from "../../effects/scope.js";
import { refusedResult, type ServerTool, textResult, type ToolResult } from "../../mcp/tools.js";
import { textOf, type ToolCall, type ToolMessage, type ToolSchema } from "../../model/messages.js";
import type { Invoke } from "../agent-definition.js";
import { allFinished, contextWindowOf } from "../aside.js";
import { estimateTokens } from "../text-size.js";
import { askAgent, isReadOnlyAgent, serversOf } from "./agent-tools.js";
import { catalogFor, ToolCatalog, type CatalogTool } from "./catalog.js";
import { condense } from "./condense.js";
import { ResultShelf } from "./result-shelf.js";

/** No one result may take more of the context window than this. */
const WINDOW_SHARE = 0.25;
const TOOLS_FOUND = 5;

export interface ToolOutcome {
  /** The real names. For an unknown tool, `server` is empty. */
  server: string;
  tool: string;
  arguments: Record<string, unknown>;
  /** Whole, as the tool gave it. */
  result: ToolResult;
  /** What to show the model. */
  message: ToolMessage;
}

/** The tools of one run of an agent, with all the handling of long results. */
export interface Toolbox {
  readonly isEmpty: boolean;
  /** Read it for each request: the paging tools join it once a result has been shortened. */
  readonly schemas: readonly ToolSchema[];
  /** The same tools as text, for a prompt. */
  readonly description: string;
  /** The name under which to call a server's tool. */
  nameOf(server: string, tool: string): string;
  /**
   * One outcome for each call, in order, whatever is wrong with it. The calls overlap when all are read-only.
   * `llm` writes any summaries; it is the first that the config names by default.
   */
  run(calls: readonly ToolCall[], llm?: LlmChoice): Promise<ToolOutcome[]>;
}

interface PlannedCall {
  call: ToolCall;
  number: number;
  /** These two are the inner call's when it came through `call_tool`. */
  name: string;
  args: Record<string, unknown>;
  target: CatalogTool | undefined;
  goal?: string | undefined;
}

let noTools: ToolCatalog | undefined;

export class AgentToolbox implements Toolbox {
  readonly results = new ResultShelf();
  #callCount = 0;

  private constructor(
    private readonly declaration: AgentDeclaration,
    private readonly scope: Scope,
    private readonly invoke: Invoke,
    private readonly catalog: ToolCatalog,
  ) {}

  static async open(declaration: AgentDeclaration, scope: Scope, invoke: Invoke): Promise<AgentToolbox> {
    const list = async (use: ServerUse): Promise<{ server: string; tools: readonly ServerTool[] }> => ({
      server: use.name,
      tools: await scope.listTools(use),
    });
    const listings = await allFinished(serversOf(declaration, scope).map(list));
    return new AgentToolbox(declaration, scope, invoke, catalogFor(declaration, scope.program, listings));
  }

  static empty(declaration: AgentDeclaration, scope: Scope, invoke: Invoke): AgentToolbox {
    return new AgentToolbox(declaration, scope, invoke, (noTools ??= new ToolCatalog([], false)));
  }

  get isEmpty(): boolean {
    return this.catalog.tools.length === 0;
  }

  get schemas(): readonly ToolSchema[] {
    return this.results.isEmpty ? this.catalog.schemas : this.catalog.schemasWithReaders;
  }

  get schemaTokens(): number {
    return this.catalog.schemaTokens;
  }

  get description(): string {
    return this.catalog.description;
  }

  nameOf(server: string, tool: string): string {
    return this.catalog.nameOf(server, tool);
  }

  async run(
    calls: readonly ToolCall[],
    llm: LlmChoice | undefined = this.declaration.references.llms[0],
  ): Promise<ToolOutcome[]> {
    const { settings } = this.declaration;
    const window = settings.context_window ?? (llm ? contextWindowOf(this.scope, llm) : Infinity);
    const limit = Math.min(settings.max_result_tokens, window * WINDOW_SHARE);
    const planned = calls.map((call) => this.#plan(call));
    const perform = async (one: PlannedCall): Promise<[PlannedCall, ToolResult, string]> => {
      const result = await this.#execute(one, limit);
      return [one, result, llm ? await this.#condense(one, result, llm) : ""];
    };

    const finished: [PlannedCall, ToolResult, string][] = [];
    if (planned.length > 1 && (await this.#canOverlap(planned)))
      finished.push(...(await allFinished(planned.map(perform))));
    else for (const one of planned) finished.push(await perform(one));

    // Results are shelved only now, in the order given, so that their ids never depend on timing.
    return finished.map(([one, result, condensed]) => ({
      server: one.target?.server ?? "",
      tool: one.target?.tool ?? one.name,
      arguments: one.args,
      result,
      message: this.#show(one, result, condensed, limit),
    }));
  }

  #plan(call: ToolCall): PlannedCall {
    let { name, arguments: args } = call;
    let target = this.catalog.find(name);
    const inner = args.arguments ?? {};
    if (target?.kind === "local" && target.tool === "call_tool" && typeof args.name === "string" && isRecord(inner)) {
      name = args.name;
      args = inner;
      target = this.catalog.find(name);
    }
    const planned = { call, number: ++this.#callCount, name, args, target };
    if (!target?.takesGoal) return planned;
    const { expected_info: goal, ...forwarded } = args;
    return { ...planned, args: forwarded, goal: typeof goal === "string" ? goal.trim() : undefined };
  }

  async #canOverlap(planned: readonly PlannedCall[]): Promise<boolean> {
    for (const { call, target } of planned) {
      if (!target || target.readOnly || call.malformed) continue;
      if (target.kind !== "agent" || !(await isReadOnlyAgent(target.tool, this.scope))) return false;
    }
    return true;
  }

  async #execute(planned: PlannedCall, limit: number): Promise<ToolResult> {
    const { call, name, args, target } = planned;
    if (target?.kind === "server" && !call.malformed) {
      const use = serversOf(this.declaration, this.scope).find((candidate) => candidate.name === target.server);
      if (use) return this.scope.callTool(use, target.tool, args);
    }
    const started = performance.now();
    const result = await this.#answerLocally(planned, limit);
    const ms = performance.now() - started;
    this.scope.recordLocalCall(
      { server: target?.server ?? "", tool: target?.tool ?? name, arguments: args, ms },
      result,
    );
    return result;
  }

  async #answerLocally({ call, number, name, args, target }: PlannedCall, limit: number): Promise<ToolResult> {
    if (call.malformed) return refusedResult("invalid-arguments", `The call was not run. ${call.malformed}`);
    if (!target) return refusedResult("unknown-tool", this.catalog.explainUnknown(name));
    // Models often send null for an argument that they mean to leave out.
    const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
    const problems = validateSchema(target.schema.inputSchema, given);
    if (problems.length > 0) return refusedResult("invalid-arguments", `Invalid arguments: ${problems.join("; ")}`);

    const {
      id,
      query,
      question,
      offset = 0,
      limit: count = TOOLS_FOUND,
    } = given as Record<"id" | "query" | "question", string> & { offset?: number; limit?: number };
    if (target.kind === "agent") return askAgent({ name: target.tool, question, number }, this.scope, this.invoke);
    if (target.tool === "read_result") return this.results.read(id, Number(offset), limit);
    if (target.tool === "search_result") return this.results.search(id, query, Number(offset), limit);
    if (target.tool === "call_tool") return refusedResult("invalid-arguments", "call_tool cannot call itself.");
    const found = this.catalog.index(query, count).map((schema) => stringifyJson(schema));
    return textResult(found.join("\n") || "No tool matches. Try other words.");
  }

  async #condense(
    { number, name, args, target, goal }: PlannedCall,
    result: ToolResult,
    llm: LlmChoice,
  ): Promise<string> {
    const { settings } = this.declaration;
    if (!(goal || settings.summarize_tool_response) || target?.kind !== "server" || result.isError) return "";
    if (!result.content.some((part) => part.type === "text" && part.text.trim())) return "";
    return condense(this.scope, {
      number,
      tool: name,
      arguments: args,
      goal,
      text: textOf(result.content),
      llm,
      settings,
    });
  }

  #show(
    { call, target }: PlannedCall,
    { content, isError }: ToolResult,
    condensed: string,
    limit: number,
  ): ToolMessage {
    const message: ToolMessage = { role: "tool", callId: call.id, name: call.name, content, isError };
    const text = textOf(content);
    if (!text.trim()) return { ...message, content: [{ type: "text", text: "(The tool returned nothing.)" }] };
    if (condensed && estimateTokens(condensed) <= limit) {
      // Paging is on offer only where the model has lost something.
      if (condensed.length < text.length) return this.results.condense(message, condensed);
      return {
        ...message,
        content: [{ type: "text", text: condensed }, ...content.filter((part) => part.type === "image")],
      };
    }
    const isPage = target?.kind === "local" && target.tool !== "find_tools";
    return !isPage && estimateTokens(text) > limit ? this.results.shorten(message, limit) : message;
  }
}
