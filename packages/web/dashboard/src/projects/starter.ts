/** A benchmark that runs without a key, for a new project to begin from. */
export const STARTER_FILES = {
  "benchmark.yaml": `kind: llm
spec:
  name: model
  type: scripted # Or openai, anthropic or google, with a model_name.
  config:
    rules:
      - turns:
          - { call: calculate, arguments: { expression: 17 * 23 } }
          - template: '{"product": {{ result }}}'
---
kind: agent
spec:
  name: assistant
  type: function-call
  config:
    llm: model
    instruction: Use the calculator for every sum.
    servers: [{ name: calculator }]
---
kind: benchmark
spec:
  name: arithmetic
  agent: assistant
  tasks: [tasks/*.yaml]
`,
  "tasks/product.yaml": `category: multiplication
question: What is 17 times 23?
output_format:
  product: "[number]"
evaluators:
  - func: json -> get(product)
    op: "="
    value: 391
`,
};
