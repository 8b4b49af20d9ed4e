# The same benchmark with a scripted model, which is how to test tasks and servers without a real one.
kind: llm
spec:
  name: model
  type: scripted
  config:
    file: script.yaml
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
