import type { ToolSchema } from "../../model/messages.js";

/** The server names under which the runtime's own tools, and agents given as tools, are offered and journalled. */
export const LOCAL_SERVER = "alidade";
export const AGENT_SERVER = "agent";

const MOST_TOOLS_FOUND = 20;

const RESULT_ID = { type: "string", description: "The id in the result's marker, such as r1." };

function parameters(properties: Record<string, object>, required: string[]): ToolSchema["inputSchema"] {
  return { type: "object", properties, required };
}

export const LOCAL_TOOLS = {
  read_result: {
    description: "Reads one page of a tool result that was shortened or removed.",
    inputSchema: parameters(
      {
        id: RESULT_ID,
        offset: { type: "integer", minimum: 0, description: "The character to start at; 0 by default." },
      },
      ["id"],
    ),
  },
  search_result: {
    description: "Finds text in a tool result that was shortened or removed, and shows what surrounds each match.",
    inputSchema: parameters(
      {
        id: RESULT_ID,
        query: {
          type: "string",
          minLength: 1,
          maxLength: 1000,
          description: "The exact text to find, in any case. Not a pattern.",
        },
        offset: { type: "integer", minimum: 0, description: "The character to search from; 0 by default." },
      },
      ["id", "query"],
    ),
  },
  find_tools: {
    description: "Searches the available tools by keywords, and gives the best matches with their arguments.",
    inputSchema: parameters(
      {
        query: { type: "string", description: "Words for what the tool should do." },
        limit: {
          type: "integer",
          minimum: 1,
          maximum: MOST_TOOLS_FOUND,
          description: "How many to give; 5 by default.",
        },
      },
      ["query"],
    ),
  },
  call_tool: {
    description: "Calls a tool that find_tools gave.",
    inputSchema: parameters(
      {
        name: { type: "string", description: "The tool's name, as find_tools gave it." },
        arguments: { type: "object", additionalProperties: true, description: "The tool's arguments." },
      },
      ["name"],
    ),
  },
} satisfies Record<string, Omit<ToolSchema, "name">>;

export type LocalTool = keyof typeof LOCAL_TOOLS;

export const AGENT_PARAMETERS = parameters(
  {
    question: {
      type: "string",
      minLength: 1,
      description: "The whole request. The agent sees nothing else of this conversation.",
    },
  },
  ["question"],
);

export const EXPECTED_INFO = {
  type: "string",
  description: "What you need from the result, and why. A long result is cut down to that.",
};
