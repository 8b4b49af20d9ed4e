category: combined
question: Read permit.txt, then add the days for which it is valid to its date of issue. What date do you get?
output_format:
  date: "[YYYY-MM-DD]"
evaluators:
  - func: json -> get(date)
    op: "="
    value: "2026-05-17"
  - desc: The files server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: files
  - desc: The date server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: date
