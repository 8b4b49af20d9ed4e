# A 500 kB result is shortened, and the model searches the rest.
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
          - call: shipping_log
          - { call: search_result, arguments: { id: r1, query: lost } }
          - template: '{"shipment": {{ result.split(" lost")[0].split("shipment=")[-1].split()[0] }} }'
---
kind: agent
spec:
  name: clerk
  type: function-call
  config:
    llm: model
    instruction: You answer questions about our depots.
    servers: [{ name: depots }]
    max_result_tokens: 2000
---
kind: benchmark
spec:
  agent: clerk
  tasks: [tasks/lost.json]
