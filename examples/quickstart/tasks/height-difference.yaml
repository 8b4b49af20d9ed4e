category: combined
question: Read stations.csv, then use the calculator. How many metres higher than Old Ferry is Quarry Top?
output_format:
  metres: "[number]"
evaluators:
  - func: json -> get(metres) -> number
    op: "="
    value: 566
  - desc: The files server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: files
  - desc: The calculator server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: calculator
