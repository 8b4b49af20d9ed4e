# Two agents answer at once, and a third combines their answers.
kind: workflow
spec:
  name: panel
  type: parallelization
  config:
    agents: [calendar, reader]
    aggregator: accountant
---
kind: agent
spec:
  name: calendar
  type: function-call
  config:
    llm: model
    instruction: You count days.
    servers: [{ name: date }]
---
kind: agent
spec:
  name: reader
  type: basic
  config:
    llm: model
    instruction: You find the prices in a question.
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
      - system: You count days.
        turns:
          - { call: days_between, arguments: { start: "2026-03-02", end: "2026-03-09" } }
          - template: "The stay is {{ result }} nights."
      - system: You find the prices
        turns:
          - text: A night costs 140.
      - system: You do arithmetic.
        match: The stay is 7 nights.
        turns:
          - { call: calculate, arguments: { expression: 7 * 140 } }
          - template: '{"total": {{ result }}}'
---
kind: benchmark
spec:
  agent: panel
  tasks: [tasks/hotel.yaml]
