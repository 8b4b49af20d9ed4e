question: "2"
evaluators:
  - { func: json -> get(root), op: "=", value: 1.414214 }
