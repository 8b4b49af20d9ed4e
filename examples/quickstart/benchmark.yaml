# `npm start` replays this model's recorded replies against live tools.
# `npm start -- --model openai/gpt-5` asks a model of your choice instead.
kind: llm
spec:
  name: model
  type: llamacpp
  config:
    model_name: granite-4.0-350m # docs/local-models.md says how to serve it.
    temperature: 0
    max_completion_tokens: 256
---
kind: server
spec:
  name: files
  type: stdio
  config:
    command: node
    args: [../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js, data]
---
kind: agent
spec:
  name: assistant
  type: function-call
  config:
    llm: model
    instruction: You help a land survey office. Use the tools for every fact, sum and date. File paths are relative.
    max_iterations: 5
    servers:
      - name: files
        tools: [read_text_file, list_directory] # None of its tools that write.
      - name: calculator
      - name: date
        tools: [days_between, add_days]
---
kind: benchmark
spec:
  name: quickstart
  description: Ten questions that need files, a calculator or a calendar.
  agent: assistant
  tasks: [tasks/*.yaml]
