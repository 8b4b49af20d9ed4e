# A `workflow` agent makes a chain one member of another workflow.
kind: workflow
spec:
  name: panel
  type: parallelization
  is_main: true
  config:
    agents: [pricer, reader]
    aggregator: editor
---
kind: agent
spec:
  name: pricer
  type: workflow
  config:
    instruction: You price hotel stays.
    workflow: relay
---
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
kind: agent
spec:
  name: reader
  type: basic
  config:
    llm: model
    instruction: You look for discounts.
---
kind: agent
spec:
  name: editor
  type: basic
  config:
    llm: model
    instruction: You write the final bill.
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
          - template: "It costs {{ result }}."
      - system: You look for discounts.
        turns:
          - text: There is no discount.
      - system: You write the final bill.
        match: It costs 980.
        turns:
          - text: '{"total": 980}'
---
kind: benchmark
spec:
  agent: panel
  tasks: [tasks/hotel.yaml]
