# Tools through the provider's own tool calling.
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
          - { call: stock, arguments: { depot: north } }
          - template: '{"crates": {{ result }} }'
---
kind: agent
spec:
  name: clerk
  type: function-call
  config:
    llm: model
    instruction: You answer questions about our depots.
    servers: [{ name: depots }]
---
kind: benchmark
spec:
  agent: clerk
  tasks: [tasks/north.json]
