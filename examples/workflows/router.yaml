# A model picks the agent that suits each question.
kind: workflow
spec:
  name: desk
  type: router
  config:
    llm: model
    agents: [calendar, accountant]
    top_k: 1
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
          - { call: add_days, arguments: { date: "2026-03-02", days: 30 } }
          - template: "It is {{ result }}."
      - system: You do arithmetic.
        turns:
          - { call: calculate, arguments: { expression: 17 * 23 } }
          - template: "{{ result }}"
      - match: Which date
        turns:
          - text: |
              {"agents": [
                {"name": "accountant", "confidence": "low", "reason": "It can add."},
                {"name": "calendar", "confidence": "high", "reason": "It knows the months."}
              ]}
      - turns:
          - text: '{"agents": [{"name": "accountant", "confidence": "high", "reason": "It is a product."}]}'
---
kind: benchmark
spec:
  agent: desk
  tasks: [tasks/routed-*.yaml]
