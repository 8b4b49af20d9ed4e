question: >-
  I stay in Lyon from 2026-03-02 to 2026-03-05 at 120 a night, then in Turin until 2026-03-09 at 95 a night.
  What does it cost?
output_format: { total: "<number>" }
evaluators:
  - { func: json -> get(total), op: "=", value: 740 }
