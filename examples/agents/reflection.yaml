# React, with a review after each step.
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
      - system: You review
        turns:
          - text: '{"reflection": "The figure is in hand, so answer."}'
      - turns:
          - text: '{"thought": "Look it up.", "action": {"server": "depots", "tool": "stock", "arguments": {"depot": "north"}}}'
          - template: '{"thought": "That is the figure.", "answer": {"crates": {{ results[0] | replace("Result: ", "") }} } }'
---
kind: agent
spec:
  name: clerk
  type: reflection
  config:
    llm: model
    instruction: You answer questions about our depots.
    servers: [{ name: depots }]
---
kind: benchmark
spec:
  agent: clerk
  tasks: [tasks/north.json]
