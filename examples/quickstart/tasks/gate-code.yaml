category: files
question: Read notes/mill-pond.txt. What is the gate code?
output_format:
  code: "[number]"
evaluators:
  - func: json -> get(code) -> number
    op: "="
    value: 5826
  - desc: The files server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: files
