# The first agent's answer is the second one's question.
kind: workflow
spec:
  name: relay
  type: chain
  config:
    agents: [calendar, accountant]
---
kind: agent
spec:
  name: calendar
  type: function-call
  config:
    llm: model
    instruction: You count the days in a question, and ask it again with that number.
    servers: [{ name: date }]
---
kind: agent
spec:
  name: accountant
  type: function-call
  config:
    llm: model
    instruction: You do arithmetic.
    servers: [{ name: calculator }]
---
kind: llm
spec:
  name: model
  type: scripted # Replace it with `--model provider/name`.
  config:
    rules:
      - system: You count the days
        turns:
          - { call: days_between, arguments: { start: "2026-03-02", end: "2026-03-09" } }
          - template: "What do {{ result }} nights at 140 cost?"
      - system: You do arithmetic.
        match: What do 7 nights at 140 cost?
        turns:
          - { call: calculate, arguments: { expression: 7 * 140 } }
          - template: '{"total": {{ result }}}'
---
kind: benchmark
spec:
  agent: relay
  tasks: [tasks/hotel.yaml]
