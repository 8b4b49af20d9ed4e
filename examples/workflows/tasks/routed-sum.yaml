question: What is 17 * 23?
evaluators:
  - { func: json -> get(agents) -> foreach -> get(name), op: "=", value: accountant }
  - { func: json -> get(agents) -> foreach -> get(response), op: "=", value: "391" }
