# An agent as a tool, with a memory and a declared output shape.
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
      - system: You count
        turns:
          - { call: stock, arguments: { depot: north } }
          - text: Quite a lot. # not an integer, so the agent gets its repair turn
          - template: "{{ result }}"
      - turns:
          - { call: counter, arguments: { question: Count the north depot. } }
          - template: '{"crates": {{ result }} }'
---
kind: agent
spec:
  name: counter
  type: function-call
  config:
    llm: model
    instruction: You count the crates in one depot.
    servers: [{ name: depots }]
    output: { type: integer }
    memory: { type: ram }
---
kind: agent
spec:
  name: clerk
  type: function-call
  config:
    llm: model
    instruction: You answer questions about our depots.
    agent_tools: [counter]
---
kind: benchmark
spec:
  agent: clerk
  tasks: [tasks/north.json]
