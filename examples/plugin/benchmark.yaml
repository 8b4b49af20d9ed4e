# Compares an agent with a vote among five samples of it. A scripted model always agrees with itself, so
# add --model provider/name to see a difference.
kind: plugins
spec:
  use: [./index.ts]
---
kind: llm
spec:
  name: model
  type: scripted
  config:
    rules:
      - turns:
          - { call: calculate, arguments: { expression: 17 * 23 - 40 } }
          - template: '{"working": "17 rows of 23, less 40.", "seats": {{ result }}}'
---
kind: agent
spec:
  name: solver
  type: function-call
  config:
    llm: model
    servers: [{ name: calculator }]
---
kind: agent
spec:
  name: vote
  type: self-consistency
  config:
    agent: solver
    samples: 5
    vote_on: json -> get(seats) -> number
---
kind: benchmark
spec:
  agent: [solver, vote]
  tasks:
    - question: A hall has 17 rows of 23 seats, and 40 are taken. How many are free?
      output_format: { working: "[your steps]", seats: "[number]" }
      evaluators:
        - { func: json -> get(seats) -> number, op: "=", value: 351 }
