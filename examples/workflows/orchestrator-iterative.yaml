# The planner decides one step at a time.
kind: workflow
spec:
  name: team
  type: orchestrator
  config:
    llm: model
    agents: [calendar, accountant]
    plan_type: iterative
    max_iterations: 4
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
      - system: You do arithmetic.
        match: The stay is 7 nights.
        turns:
          - { call: calculate, arguments: { expression: 7 * 140 } }
          - template: "It costs {{ result }}."
      - match: Write the final answer
        turns:
          - text: '{"total": 980}'
      - match: It costs 980.
        turns:
          - text: '{"description": "Done", "tasks": [], "is_complete": true}'
      - match: The stay is 7 nights.
        turns:
          - text: '{"tasks": [{"description": "Price the nights.", "agent": "accountant"}], "is_complete": false}'
      - match: Nothing has been done yet.
        turns:
          - text: '{"tasks": [{"description": "Count the nights.", "agent": "calendar"}], "is_complete": false}'
---
kind: benchmark
spec:
  agent: team
  tasks: [tasks/hotel.yaml]
