# Heron's method for a square root: a bounded loop of tool calls, with no model at all.
kind: workflow
spec:
  name: square-root
  type: graph
  config:
    steps:
      root:
        loop: 20
        initial: question
        steps:
          guess:
            server: calculator
            tool: calculate
            arguments: { expression: "round(({{ previous }} + {{ question }} / {{ previous }}) / 2, 6)" }
        until: "{{ guess == previous }}"
        must_finish: true
    result: { root: root -> json }
---
kind: benchmark
spec:
  agent: square-root
  tasks: [tasks/root.yaml]
