# Wide & Deep: four look-ups in one turn, run at once. Set LOOK_UP_MS=1000 to see them overlap.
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
          - calls:
              - { call: stock, arguments: { depot: north } }
              - { call: stock, arguments: { depot: south } }
              - { call: stock, arguments: { depot: east } }
              - { call: stock, arguments: { depot: west } }
          - template: '{"crates": {{ values | sum }} }'
---
kind: agent
spec:
  name: clerk
  type: wide
  config:
    llm: model
    instruction: You answer questions about our depots.
    servers: [{ name: depots }]
    scheduler_mode: descending
    width: 4
---
kind: benchmark
spec:
  agent: clerk
  tasks: [tasks/total.json]
