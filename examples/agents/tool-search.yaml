# The model is sent no schemas: it searches for a tool, then calls it.
kind: plugins
spec:
  use: [./depots.mjs]
---
kind: llm
spec:
  name: model
  type: scripted
  config:
    rules:
      - turns:
          - { call: find_tools, arguments: { query: crates in a depot, limit: 1 } }
          - call: call_tool
            arguments_template: '{"name": "{{ value.name }}", "arguments": {"depot": "north"} }'
          - template: '{"crates": {{ result }} }'
---
kind: agent
spec:
  name: clerk
  type: function-call
  config:
    llm: model
    instruction: You answer questions about our depots.
    servers: [{ name: depots }, { name: date }, { name: calculator }]
    tool_search: true
---
kind: benchmark
spec:
  agent: clerk
  tasks: [tasks/north.json]
