category: dates
question: A report is due 45 days after 2026-11-27. On what date is it due?
output_format:
  date: "[YYYY-MM-DD]"
evaluators:
  - func: json -> get(date)
    op: "="
    value: "2027-01-11"
  - desc: The date server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: date
