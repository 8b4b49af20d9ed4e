category: dates
question: How many days are there from 2026-03-09 to 2026-10-23?
output_format:
  days: "[number]"
evaluators:
  - func: json -> get(days) -> number
    op: "="
    value: 228
  - desc: The date server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: date
