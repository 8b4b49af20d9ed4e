category: arithmetic
question: One chain is 66 feet. How many chains are 48114 feet?
output_format:
  chains: "[number]"
evaluators:
  - func: json -> get(chains) -> number
    op: "="
    value: 729
  - desc: The calculator server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: calculator
