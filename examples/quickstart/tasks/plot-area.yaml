category: arithmetic
question: A plot is 1847 m long and 293 m wide. What is its area in square metres?
output_format:
  area: "[number]"
evaluators:
  - func: json -> get(area) -> number
    op: "="
    value: 541171
  - desc: The calculator server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: calculator
