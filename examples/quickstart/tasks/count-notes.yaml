category: files
question: How many files are in the notes folder?
output_format:
  files: "[number]"
evaluators:
  - func: json -> get(files) -> number
    op: "="
    value: 3
  - desc: The files server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: files
