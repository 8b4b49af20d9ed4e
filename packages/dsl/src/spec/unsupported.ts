import type { Site } from "./source/site.js";

const TYPES: Record<string, { names: string[]; advice: string }[]> = {
  llm: [{ names: ["claude_gateway", "ClaudeGatewayModel"], advice: "Use `anthropic` with a `base_url`." }],
  agent: [
    {
      names: [
        ...["claude-code", "claude_code", "ClaudeCodeAgent"],
        ...["openai_agent_sdk", "openai-agent-sdk", "oas", "OpenAIAgentSDK"],
        ...["depreciated_function_call", "DepreciatedFunctionCall"],
      ],
      advice: "Use `function-call`.",
    },
    { names: ["react_train", "react_qwen3", "ReActTrain"], advice: "Use `react`." },
  ],
};

const MCPMARK_NAME =
  /^(mcpmark([._]|$)|postgres_\w+_verifier$|(set_postgres_database|download_filesystem_environment|prepare_(vector_database|rls_business_access|user_permission_audit))$)/;

/** Reports a type that MCP-Universe has and Alidade does not, and says whether it was one. */
export function reportUnsupportedType(site: Site, kind: string): boolean {
  const found = TYPES[kind]?.find(({ names }) => names.includes(site.value as string));
  if (found)
    site.error("unsupported", `The ${kind} type \`${String(site.value)}\` is not supported yet. ${found.advice}`);
  return found !== undefined;
}

export function isMcpMarkName(name: string): boolean {
  return MCPMARK_NAME.test(name);
}

/** Reports one of MCPMark's ops or prepare actions, and says whether it was one. */
export function reportMcpMark(site: Site, noun: string): boolean {
  const name = String(site.value);
  if (isMcpMarkName(name)) site.error("unsupported", `MCPMark's ${noun} \`${name}\` is not supported yet.`);
  return isMcpMarkName(name);
}
