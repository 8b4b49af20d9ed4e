# A second model cuts a 500 kB result down to what the call's expected_info asks for.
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
          - { call: shipping_log, arguments: { expected_info: The number of the lost shipment. } }
          - template: '{"shipment": {{ result.split("Shipment ")[1].split()[0] }} }'
---
kind: llm
spec:
  name: cheap
  type: scripted
  config:
    rules:
      - match: " lost."
        turns:
          - template: 'Shipment {{ question.split(" lost.")[0].split("shipment=")[-1].split()[0] }} was lost.'
      - turns:
          - text: Not in this part.
---
kind: wrapper
spec:
  enabled: true
  post_process_llm: { llm: cheap }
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
  tasks: [tasks/lost.json]
