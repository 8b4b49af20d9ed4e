category: files
question: Read instruments.json. What is the serial of the instrument that needs calibration?
output_format:
  serial: "[serial]"
evaluators:
  - func: json -> get(serial)
    op: "="
    value: TH-7741
  - desc: The files server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: files
