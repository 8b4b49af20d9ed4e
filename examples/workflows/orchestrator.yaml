# A planner hands tasks to two agents, sees their results, and writes the answer.
kind: workflow
spec:
  name: team
  type: orchestrator
  config:
    llm: model
    agents: [calendar, accountant]
    plan_type: full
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
      - match: Nothing has been done yet.
        turns:
          - text: |
              {"steps": [
                {"description": "Length", "tasks": [{"description": "Count the nights.", "agent": "calendar"}]},
                {"description": "Price", "tasks": [{"description": "Price the nights.", "agent": "accountant"}]}
              ], "is_complete": false}
      - match: You direct a team
        turns:
          - text: '{"steps": [], "is_complete": true}'
      - match: It costs 980.
        turns:
          - text: '{"total": 980}'
---
kind: benchmark
spec:
  agent: team
  tasks: [tasks/hotel.yaml]
