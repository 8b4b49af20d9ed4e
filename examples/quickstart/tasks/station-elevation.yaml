category: files
question: Read stations.csv. What is the elevation of Heron Bluff, in metres?
output_format:
  elevation: "[number]"
evaluators:
  - func: json -> get(elevation) -> number
    op: "="
    value: 347
  - desc: The files server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: files
