import { defineServer, defineTool, type ServerDefinition, z } from "@alidade/core";

export const calculator: ServerDefinition = defineServer({
  name: "calculator",
  description: "Evaluates arithmetic written as in Python, with exact integers.",
  tools: [
    defineTool({
      name: "calculate",
      description:
        "Evaluates an arithmetic expression written as in Python: + - * / // % **, parentheses, and functions and constants such as sqrt, log, sin, factorial, round and pi. Integers are exact.",
      input: z.object({ expression: z.string().describe("For example: (17 * 23) + sqrt(2) ** 3") }),
      readOnly: true,
      run: async ({ expression }) => (await import("./expression.js")).calculate(expression),
    }),
  ],
});
