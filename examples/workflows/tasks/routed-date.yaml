question: Which date is 30 days after 2026-03-02?
evaluators:
  - { func: json -> get(agents) -> foreach -> get(name), op: "=", value: calendar }
  - { func: json -> get(agents) -> foreach -> get(response), op: contain, value: "2026-04-01" }
