question: A room costs 140 a night. What does a stay from 2026-03-02 to 2026-03-09 cost?
output_format: { total: "<number>" }
evaluators:
  - { func: json -> get(total), op: "=", value: 980 }
