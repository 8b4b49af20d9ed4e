import { defineServer, defineTool, type ServerDefinition, z } from "@alidade/core";

export const echo: ServerDefinition = defineServer({
  name: "echo",
  description: "Returns the text that it is given.",
  tools: [
    defineTool({
      name: "echo_tool",
      description: "Returns the given text unchanged.",
      input: z.object({ text: z.string() }),
      readOnly: true,
      run: ({ text }) => text,
    }),
  ],
});
