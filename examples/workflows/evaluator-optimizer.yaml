# The first answer counts a night too many. The reviewer says so, and the second answer is right.
kind: workflow
spec:
  name: revise
  type: evaluator-optimizer
  config:
    optimizer: accountant
    evaluator: reviewer
    min_rating: GOOD
    max_iterations: 2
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
  name: reviewer
  type: basic
  config:
    llm: model
    instruction: You check hotel bills.
---
kind: llm
spec:
  name: model
  type: scripted # Replace it with `--model provider/name`.
  config:
    rules:
      - system: You do arithmetic.
        match: The last day has no night.
        turns:
          - { call: calculate, arguments: { expression: 7 * 140 } }
          - template: '{"total": {{ result }}}'
      - system: You do arithmetic.
        turns:
          - { call: calculate, arguments: { expression: 8 * 140 } }
          - template: '{"total": {{ result }}}'
      - match: "1120"
        turns:
          - text: |
              {"rating": "POOR", "needs_improvement": true,
               "feedback": "The last day has no night.", "focus_areas": ["the number of nights"]}
      - turns:
          - text: '{"rating": "EXCELLENT", "needs_improvement": false, "feedback": "Right.", "focus_areas": []}'
---
kind: benchmark
spec:
  agent: revise
  tasks: [tasks/hotel.yaml]
