# One model call and no tools.
kind: llm
spec:
  name: model
  type: scripted
  config:
    rules:
      - turns:
          - text: '{"crates": 36}'
---
kind: agent
spec:
  name: clerk
  type: basic
  config:
    llm: model
    instruction: You do sums.
---
kind: benchmark
spec:
  agent: clerk
  tasks: [tasks/dozen.json]
